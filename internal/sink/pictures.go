package sink

import (
	"encoding/json"

	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/pngfile"
)

// Masks writes each frame's mask as a picture.
func Masks(setup Setup, pattern string, _ json.RawMessage) (*Files, error) {
	s := new(Files)
	for range setup.Writers {
		encoder := pngfile.NewMasks(setup.Info.Width, setup.Info.Height)
		s.Writers = append(s.Writers, func(f *Frame) error {
			return output.WriteFile(NumberedPath(pattern, f.Number), encoder.Encode(f.Result.Runs()))
		})
	}
	return s, nil
}

// Stills writes a background for each window.
func Stills(setup Setup, pattern string, _ json.RawMessage) (*Files, error) {
	write := backgroundWriter(setup, pattern)
	return &Files{Writers: inOrder(func(f *Frame) error {
		if !f.Result.StartsWindow() {
			return nil
		}
		return write(f)
	})}, nil
}

// Backgrounds writes each frame's background as a picture.
func Backgrounds(setup Setup, pattern string, _ json.RawMessage) (*Files, error) {
	s := new(Files)
	for range setup.Writers {
		s.Writers = append(s.Writers, backgroundWriter(setup, pattern))
	}
	return s, nil
}

func backgroundWriter(setup Setup, pattern string) func(*Frame) error {
	info := setup.Info
	pix, encoder := make([]byte, 3*info.Width*info.Height), pngfile.NewPictures(info.Width, info.Height)
	return func(f *Frame) error {
		f.Result.DrawBackground(pix)
		return output.WriteFile(NumberedPath(pattern, f.Number), encoder.Encode(pix))
	}
}
