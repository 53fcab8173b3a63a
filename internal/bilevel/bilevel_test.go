package bilevel

import (
	"bytes"
	"image"
	"image/png"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/bgsplit/bgsplit/internal/picture"
)

func TestStandardDecoderReadsEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const height = 9
	for width := 1; width < 70; width++ {
		encoder := NewEncoder(width, height)
		for _, share := range []float64{1, 0.95, 0.5, 0.02, 0} {
			mask := make([]byte, width*height)
			for i := range mask {
				if random.Float64() < share {
					mask[i] = 255
				}
			}
			got, err := png.Decode(bytes.NewReader(encoder.Encode(spansOf(mask, width))))
			if err != nil {
				t.Fatal(err)
			}
			if got.Bounds() != image.Rect(0, 0, width, height) || !bytes.Equal(got.(*image.Gray).Pix, mask) {
				t.Fatalf("width %d, share %g: the mask changed", width, share)
			}
		}
	}
}

func spansOf(mask []byte, width int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(mask); start += width {
			for from, to := range picture.Spans(mask[start:][:width]) {
				yield(start+from, start+to)
			}
		}
	}
}
