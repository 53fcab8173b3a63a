package metrics

import (
	"bytes"
	"fmt"
	"image/color"

	"github.com/bgsplit/bgsplit/internal/indexed"
)

var black, transparent = color.RGBA{A: 255}, color.RGBA{}

// A foreground is the colour that marks objects, and a file that uses it. Any
// colour will do (1 and red are common), but a second one would be a guess: it
// could as well mean shadow or "not labelled". The zero value is none so far.
type foreground struct {
	colour color.RGBA
	path   string
}

func (f *foreground) merge(other foreground) error {
	switch {
	case other.path == "":
	case f.path == "":
		*f = other
	case f.path == other.path && f.colour != other.colour:
		return fmt.Errorf("%s has both %s and %s; only one value can mean foreground",
			f.path, describe(f.colour), describe(other.colour))
	case f.colour != other.colour:
		return fmt.Errorf("%s has %s but %s has %s; only one value can mean foreground",
			f.path, describe(f.colour), other.path, describe(other.colour))
	}
	return nil
}

func describe(c color.RGBA) string {
	switch {
	case c.A != 255:
		return fmt.Sprintf("colour #%02x%02x%02x%02x", c.R, c.G, c.B, c.A)
	case !isGrey(c):
		return fmt.Sprintf("colour #%02x%02x%02x", c.R, c.G, c.B)
	}
	return fmt.Sprintf("value %d", c.R)
}

func isGrey(c color.RGBA) bool { return c == color.RGBA{c.R, c.R, c.R, 255} }

// maskLabel and truthLabel give a colour's meaning in each kind of picture.
func maskLabel(c color.RGBA) byte {
	if c == black || c == transparent {
		return Static
	}
	return Moving
}

func truthLabel(c color.RGBA) byte {
	if isGrey(c) && (c.R == Shadow || c.R == Outside || c.R == Unknown) {
		return c.R
	}
	return maskLabel(c)
}

// readLabels reads a file and leaves labels in p.Pix.
func readLabels(p *indexed.Picture, path string, label func(color.RGBA) byte) (f foreground, err error) {
	if err := p.Read(path); err != nil {
		return f, err
	}
	var labels [256]byte
	for i, c := range p.Palette {
		labels[i] = label(c)
	}
	var hasBlack, hasTransparent bool
	for i, used := range p.Replace(&labels) {
		if !used {
			continue
		}
		c := p.Palette[i]
		hasBlack, hasTransparent = hasBlack || c == black, hasTransparent || c == transparent
		if labels[i] == Moving {
			if err := f.merge(foreground{c, path}); err != nil {
				return f, err
			}
		}
	}
	if hasBlack && hasTransparent {
		return f, fmt.Errorf("%s has both black and transparent pixels; only one can mean background", path)
	}
	return f, nil
}

// A region is the part of the frame that counts.
type region struct {
	path          string
	width, height int
	outside       [][2]int // runs of pixels, from and to
}

// readRegion returns nil if no pixel is left out. The picture's size then does
// not matter, and one of CDnet's own has the wrong size.
func readRegion(path string) (*region, error) {
	var p indexed.Picture
	if err := p.Read(path); err != nil {
		return nil, err
	}
	var labels [256]byte
	for i, c := range p.Palette {
		labels[i] = maskLabel(c)
	}
	p.Replace(&labels)
	if !bytes.Contains(p.Pix, []byte{Static}) {
		return nil, nil
	}
	r := &region{path: path, width: p.Width, height: p.Height}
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
		pix := truth.Pix[run[0]:run[1]]
		pix[0] = Outside
		for done := 1; done < len(pix); done *= 2 {
			copy(pix[done:], pix[:done])
		}
	}
	return nil
}
