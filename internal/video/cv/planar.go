package cv

import (
	"image/color"

	"gocv.io/x/gocv"
)

// A Planar converts BGR pictures to the planes that video encoders take.
type Planar struct{ padded, planes gocv.Mat }

// NewPlanar returns a converter, which must be closed.
func NewPlanar() *Planar { return &Planar{gocv.NewMat(), gocv.NewMat()} }

// Convert returns BT.601 Y, then U and V at half the size, until the next call.
// An odd size is made even by repeating the last column or row.
func (p *Planar) Convert(pix []byte, width, height int) ([]byte, error) {
	err := WithBGR(pix, width, height, func(mat *gocv.Mat) error {
		if width%2+height%2 > 0 {
			if err := gocv.CopyMakeBorder(*mat, &p.padded, 0, height%2, 0, width%2, gocv.BorderReplicate, color.RGBA{}); err != nil {
				return err
			}
			mat = &p.padded
		}
		return gocv.CvtColor(*mat, &p.planes, gocv.ColorBGRToYUVI420)
	})
	if err != nil {
		return nil, err
	}
	return p.planes.DataPtrUint8()
}

// Close frees the converter's pictures.
func (p *Planar) Close() {
	p.padded.Close()
	p.planes.Close()
}
