// Package region draws the part of a frame that is watched, from shapes: each
// is a polygon's corners, or the path of a picture that is white inside.
package region

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

// Validate reports the first polygon that is malformed, whatever the frame.
func Validate(regions, ignored []string) error {
	for i, shape := range slices.Concat(regions, ignored) {
		if isPolygon(shape) {
			if _, err := parsePolygon(shape); err != nil {
				return blame(i >= len(regions), shape, err)
			}
		}
	}
	return nil
}

// Draw returns 255 for each pixel that is in one of the regions, or anywhere if
// there is none, and in no ignored shape; and 0 for the rest. Without any shape
// it returns nil.
func Draw(regions, ignored []string, width, height int) ([]byte, error) {
	if len(regions)+len(ignored) == 0 {
		return nil, nil
	}
	watched := make([]byte, width*height)
	if len(regions) == 0 {
		fill(watched, 255)
	}
	for i, shape := range slices.Concat(regions, ignored) {
		ignore, value := i >= len(regions), byte(255)
		if ignore {
			value = 0
		}
		if err := paint(watched, shape, value, width, height); err != nil {
			return nil, blame(ignore, shape, err)
		}
	}
	if !bytes.Contains(watched, []byte{255}) {
		return nil, errors.New("ignore leaves nothing of the frame to watch")
	}
	return watched, nil
}

// paint refuses an empty shape, which would watch or hide nothing in silence.
func paint(watched []byte, shape string, value byte, width, height int) error {
	problem := fmt.Errorf("it covers no pixel of the %dx%d frames", width, height)
	span := func(from, to int) {
		fill(watched[from:to], value)
		problem = nil
	}
	if !isPolygon(shape) {
		if err := pictureSpans(shape, width, height, span); err != nil {
			return err
		}
		return problem
	}
	p, err := parsePolygon(shape)
	if err != nil {
		return err
	}
	p.spans(width, height, span)
	return problem
}

func fill(pixels []byte, value byte) {
	for i := range pixels {
		pixels[i] = value
	}
}

func blame(ignore bool, shape string, err error) error {
	name := "region"
	if ignore {
		name = "ignore"
	}
	return fmt.Errorf("%s is %.200q: %w", name, shape, err)
}
