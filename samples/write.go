package samples

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/parallel"
)

// Write stores the scene below dir in CDnet's layout: input/in000001.png and
// groundtruth/gt000001.png onward, and temporalROI.txt.
func (s Scene) Write(dir string) error {
	input, truth := filepath.Join(dir, "input"), filepath.Join(dir, "groundtruth")
	if err := errors.Join(os.MkdirAll(input, 0o755), os.MkdirAll(truth, 0o755)); err != nil {
		return err
	}
	renderers, failures := make([]*Renderer, parallel.Workers(0)), make([]error, parallel.Workers(0))
	bounds := image.Rect(0, 0, s.Width, s.Height)
	parallel.For(0, s.Frames, func(worker, frame int) {
		if failures[worker] != nil {
			return
		}
		if renderers[worker] == nil {
			renderers[worker] = NewRenderer(s)
		}
		pix, labels := renderers[worker].Frame(frame)
		picture := image.NewRGBA(bounds)
		for i := range labels {
			copy(picture.Pix[4*i:], []byte{pix[3*i+2], pix[3*i+1], pix[3*i], 255})
		}
		failures[worker] = errors.Join(
			writePNG(filepath.Join(input, fmt.Sprintf("in%06d.png", frame+1)), picture),
			writePNG(filepath.Join(truth, fmt.Sprintf("gt%06d.png", frame+1)), &image.Gray{Pix: labels, Stride: s.Width, Rect: bounds}),
		)
	})
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "temporalROI.txt"), fmt.Appendf(nil, "1 %d\n", s.Frames), 0o644)
}

func writePNG(path string, picture image.Image) error {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
