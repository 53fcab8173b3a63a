// Package cv lends Go's pixels to OpenCV.
package cv

import (
	"errors"
	"runtime"

	"gocv.io/x/gocv"
)

// WithBGR calls use with a Mat that shares pix, which holds rows of blue, green
// and red bytes. OpenCV writes to it in place, if what it writes has that size.
func WithBGR(pix []byte, width, height int, use func(*gocv.Mat) error) error {
	var pinner runtime.Pinner
	pinner.Pin(&pix[0])
	defer pinner.Unpin()
	mat, err := gocv.NewMatFromBytes(height, width, gocv.MatTypeCV8UC3, pix)
	if err != nil {
		return err
	}
	defer mat.Close()
	if err := use(&mat); err != nil {
		return err
	}
	if mat.Cols() != width || mat.Rows() != height || mat.Type() != gocv.MatTypeCV8UC3 {
		return errors.New("OpenCV gave a picture of an unexpected size")
	}
	return nil
}
