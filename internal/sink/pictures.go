package sink

import (
	"encoding/json"

	"github.com/bgsplit/bgsplit/internal/sink/pngfile"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// An encoder makes a frame's PNG file, which lasts until its next call.
type encoder func(*Frame) ([]byte, error)

// pictures returns the opener of a picture a frame. Each writer has an encoder of its own.
func pictures(needsImage bool, newEncoder func(width, height int) encoder) Opener {
	return func(setup Setup, pattern string, _ json.RawMessage) (*Files, error) {
		s := &Files{NeedsImage: needsImage}
		for range setup.Writers {
			s.Writers = append(s.Writers, newEncoder(setup.Info.Width, setup.Info.Height).writer(pattern))
		}
		return s, nil
	}
}

func (encode encoder) writer(pattern string) func(*Frame) error {
	return func(f *Frame) error {
		file, err := encode(f)
		if err != nil {
			return err
		}
		return output.WriteFile(NumberedPath(pattern, f.Number), file)
	}
}

// The outputs that have a picture for each frame.
var (
	Masks       = pictures(false, maskEncoder)
	Backgrounds = pictures(false, backgroundEncoder)
	Cutouts     = pictures(true, cutoutEncoder)
	Sparse      = pictures(true, sparseEncoder)
)

// Stills writes a background for each window.
func Stills(setup Setup, pattern string, _ json.RawMessage) (*Files, error) {
	write := backgroundEncoder(setup.Info.Width, setup.Info.Height).writer(pattern)
	return &Files{Writers: inOrder(func(f *Frame) error {
		if !f.Result.StartsWindow() {
			return nil
		}
		return write(f)
	})}, nil
}

func maskEncoder(width, height int) encoder {
	png := pngfile.NewMasks(width, height)
	return func(f *Frame) ([]byte, error) { return png.Encode(f.Result.Runs()), nil }
}

func backgroundEncoder(width, height int) encoder {
	pix, png := make([]byte, 3*width*height), pngfile.NewPictures(width, height)
	return func(f *Frame) ([]byte, error) {
		f.Result.DrawBackground(pix)
		return png.Encode(pix), nil
	}
}

// cutoutEncoder makes the confidence the alpha. It is stretched about the middle,
// so that doubts neither veil the scene nor thin the objects.
func cutoutEncoder(width, height int) encoder {
	const transparentUpTo = 64
	alpha, png := make([]byte, width*height), pngfile.NewCutouts(width, height)
	return func(f *Frame) ([]byte, error) {
		f.Result.DrawConfidence(alpha)
		for i, confidence := range alpha {
			alpha[i] = byte(min(2*max(int(confidence)-transparentUpTo, 0), 255))
		}
		return png.Encode(f.Image.Pix, alpha), nil
	}
}

func sparseEncoder(width, height int) encoder {
	png := pngfile.NewGreys(width, height)
	return func(f *Frame) ([]byte, error) {
		sparse, err := f.Result.Sparse(f.Image)
		if err != nil {
			return nil, err
		}
		return png.Encode(sparse.Pix), nil
	}
}
