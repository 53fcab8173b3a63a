package metrics

import (
	"fmt"
	"image/color"

	"github.com/bgsplit/bgsplit/internal/dataset/indexed"
)

var black, transparent = color.RGBA{A: 255}, color.RGBA{}

// MaskShadow is the value with which OpenCV's subtractors mark shadow. It counts
// as background, unless a video's masks have no other value but 0.
const MaskShadow = 127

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

// maskLabel, shadedMaskLabel and truthLabel give a colour's meaning in each kind of picture.
func maskLabel(c color.RGBA) byte {
	if c == black || c == transparent {
		return Static
	}
	return Moving
}

func shadedMaskLabel(c color.RGBA) byte {
	if isGrey(c) && c.R == MaskShadow {
		return Static
	}
	return maskLabel(c)
}

func truthLabel(c color.RGBA) byte {
	if isGrey(c) && (c.R == Shadow || c.R == Outside || c.R == Unknown) {
		return c.R
	}
	return maskLabel(c)
}

func paletteLabels(p *indexed.Picture, label func(color.RGBA) byte) *[256]byte {
	var labels [256]byte
	for i, c := range p.Palette {
		labels[i] = label(c)
	}
	return &labels
}

// readLabels reads a file and leaves labels in p.Pix.
func readLabels(p *indexed.Picture, path string, label func(color.RGBA) byte) (f foreground, err error) {
	if err := p.Read(path); err != nil {
		return f, err
	}
	labels := paletteLabels(p, label)
	var hasBlack, hasTransparent bool
	for i, used := range p.Replace(labels) {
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
