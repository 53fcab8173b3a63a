package metrics

import (
	"bytes"
	"fmt"

	"github.com/bgsplit/bgsplit/internal/dataset/indexed"
)

// A region is the part of the frame that counts.
type region struct {
	path          string
	width, height int
	outside       [][2]int // runs of pixels, from and to
	filler        []byte   // a picture that is all Outside
}

// readRegion returns nil if no pixel is left out. The picture's size then does
// not matter, and one of CDnet's own has the wrong size.
func readRegion(path string) (*region, error) {
	var p indexed.Picture
	if err := p.Read(path); err != nil {
		return nil, err
	}
	p.Replace(paletteLabels(&p, maskLabel))
	if !bytes.Contains(p.Pix, []byte{Static}) {
		return nil, nil
	}
	r := &region{path: path, width: p.Width, height: p.Height, filler: bytes.Repeat([]byte{Outside}, len(p.Pix))}
	for i, label := range p.Pix {
		switch {
		case label != Static:
		case i > 0 && p.Pix[i-1] == Static:
			r.outside[len(r.outside)-1][1]++
		default:
			r.outside = append(r.outside, [2]int{i, i + 1})
		}
	}
	return r, nil
}

// apply relabels the truth outside the region.
func (r *region) apply(truth *indexed.Picture) error {
	if r == nil {
		return nil
	}
	if r.width != truth.Width || r.height != truth.Height {
		return fmt.Errorf("%s is %dx%d but the truth is %dx%d", r.path, r.width, r.height, truth.Width, truth.Height)
	}
	for _, run := range r.outside {
		copy(truth.Pix[run[0]:run[1]], r.filler)
	}
	return nil
}
