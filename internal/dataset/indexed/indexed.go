// Package indexed reads pictures of few colours, such as masks and labels, as
// a byte a pixel and a palette. It needs no cgo.
package indexed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"slices"

	// The formats that labels are kept in.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	// And those that the standard library lacks.
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
)

// maxPixels bounds what a header can make us allocate: twice a 16K frame.
const maxPixels = 1 << 28

// A Picture is the last file read into it. Its storage is reused.
type Picture struct {
	Width, Height int
	// Pix holds rows of indices into Palette, without padding.
	Pix     []byte
	Palette [256]color.RGBA

	file bytes.Buffer
	png  pngReader
}

// Read decodes a PNG, BMP, TIFF, GIF or JPEG file of at most 256 colours.
func (p *Picture) Read(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	p.file.Reset()
	if _, err := p.file.ReadFrom(f); err != nil {
		return err
	}
	if p.png.decode(p, p.file.Bytes()) {
		return nil
	}
	if err := p.decode(p.file.Bytes()); err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	return nil
}

// Replace turns each index i in Pix into values[i], and tells which occurred.
func (p *Picture) Replace(values *[256]byte) (used [256]bool) {
	pix := p.Pix
	for len(pix) >= 8 {
		// Labels come in long runs, so most words repeat the one before.
		from := binary.LittleEndian.Uint64(pix)
		for i, index := range pix[:8] {
			pix[i], used[index] = values[index], true
		}
		to := binary.LittleEndian.Uint64(pix)
		for pix = pix[8:]; len(pix) >= 8 && binary.LittleEndian.Uint64(pix) == from; pix = pix[8:] {
			binary.LittleEndian.PutUint64(pix, to)
		}
	}
	for i, index := range pix {
		pix[i], used[index] = values[index], true
	}
	return used
}

func (p *Picture) resize(width, height int) {
	p.Width, p.Height = width, height
	p.Pix = sized(p.Pix, width*height)
}

func sized(b []byte, n int) []byte {
	return slices.Grow(b[:0], n)[:n]
}

// setGreys spreads the first n entries of the palette from black to white.
func (p *Picture) setGreys(n int) {
	for i := range n {
		v := uint8(i * 255 / (n - 1))
		p.Palette[i] = color.RGBA{v, v, v, 255}
	}
}

// Decode reads a picture of any number of colours, unless it is too large.
func Decode(file io.ReadSeeker) (image.Image, error) {
	config, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	if int64(config.Width)*int64(config.Height) > maxPixels {
		return nil, fmt.Errorf("%dx%d is more than %d pixels", config.Width, config.Height, maxPixels)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(file)
	return decoded, err
}

func (p *Picture) decode(file []byte) error {
	decoded, err := Decode(bytes.NewReader(file))
	if err != nil {
		return err
	}
	p.resize(decoded.Bounds().Dx(), decoded.Bounds().Dy())
	switch m := decoded.(type) {
	case *image.Gray:
		p.setGreys(256)
		p.copyRows(m.Pix, m.Stride)
	case *image.Paletted:
		p.Palette = [256]color.RGBA{}
		for i, c := range m.Palette[:min(len(m.Palette), 256)] {
			p.Palette[i] = color.RGBAModel.Convert(c).(color.RGBA)
		}
		p.copyRows(m.Pix, m.Stride)
	case *image.RGBA:
		return p.index(m.RGBAAt)
	default:
		origin := m.Bounds().Min
		return p.index(func(x, y int) color.RGBA { return narrow(m.At(origin.X+x, origin.Y+y)) })
	}
	return nil
}

func (p *Picture) copyRows(pix []byte, stride int) {
	for y := range p.Height {
		copy(p.Pix[y*p.Width:][:p.Width], pix[y*stride:])
	}
}

// narrow cuts a colour to 8 bits. A 16-bit file may hold its labels scaled up
// or as they are, so values that already fit are kept.
func narrow(c color.Color) color.RGBA {
	r, g, b, a := c.RGBA()
	if r|g|b > 255 {
		r, g, b = r>>8, g>>8, b>>8
	}
	return color.RGBA{uint8(r), uint8(g), uint8(b), uint8(a >> 8)}
}

// index builds the palette of a true-colour picture.
func (p *Picture) index(at func(x, y int) color.RGBA) error {
	indices := map[color.RGBA]byte{}
	var last byte
	for y := range p.Height {
		for x := range p.Width {
			if c := at(x, y); len(indices) == 0 || c != p.Palette[last] {
				var known bool
				if last, known = indices[c]; !known {
					if len(indices) == len(p.Palette) {
						return errors.New("it has more than 256 colours, so it is not a picture of labels")
					}
					last = byte(len(indices))
					indices[c], p.Palette[last] = last, c
				}
			}
			p.Pix[y*p.Width+x] = last
		}
	}
	return nil
}
