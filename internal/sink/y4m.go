package sink

import (
	"bytes"
	"fmt"
	"io"
	"math"
)

// MaskStream writes the masks as grey YUV4MPEG2, which needs no seeking and
// which most video tools read from a pipe.
func MaskStream(w io.Writer) *Files {
	const frameMark = "FRAME\n"
	var record []byte
	return &Files{Writers: inOrder(func(f *Frame) error {
		var header []byte
		if info := f.Info; record == nil {
			header = fmt.Appendf(nil, "YUV4MPEG2 W%d H%d F%s Ip A%s Cmono XCOLORRANGE=FULL\n",
				info.Width, info.Height, ratio(info.FPS), ratio(info.PixelAspect))
			record = append([]byte(frameMark), make([]byte, info.Width*info.Height)...)
		}
		f.Result.DrawMask(record[len(frameMark):])
		if _, err := io.Copy(w, io.MultiReader(bytes.NewReader(header), bytes.NewReader(record))); err != nil {
			return fmt.Errorf("cannot write the masks: %w", err)
		}
		return nil
	})}
}

// ratio writes a number as N:D. The denominator is a multiple of 1001, so
// NTSC's rates are exact; 0 stands for unknown.
func ratio(x float64) string {
	const denominator = 1001 * 200
	if x == 0 {
		return "0:0"
	}
	return fmt.Sprintf("%.0f:%d", max(math.Round(x*denominator), 1), denominator)
}
