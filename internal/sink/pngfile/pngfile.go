// Package pngfile encodes masks and backgrounds as PNG files, several times
// faster than a general encoder, which tries filters and searches for repeats.
package pngfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"iter"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// PNG's codes for three colour types, and for the filter that subtracts the pixel to the left.
const grey, rgb, rgba, fromLeft = 0, 2, 6, 1

// An encoder makes files of one size and kind, and reuses its storage.
type encoder struct {
	width, height int
	header        []byte
	deflater      *zlib.Writer
	deflated      bytes.Buffer
	file          []byte
}

func newEncoder(width, height int, depth, colours byte, level int) encoder {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	deflater, _ := zlib.NewWriterLevel(nil, level) // only a bad level fails
	return encoder{width: width, height: height, header: append(header, depth, colours, 0, 0, 0), deflater: deflater}
}

// encode takes rows that each start with their filter. Writing them cannot fail.
func (e *encoder) encode(rows func(w io.Writer)) []byte {
	e.deflated.Reset()
	e.deflater.Reset(&e.deflated)
	rows(e.deflater)
	_ = e.deflater.Close()
	e.file = append(e.file[:0], "\x89PNG\r\n\x1a\n"...)
	e.appendChunk("IHDR", e.header)
	e.appendChunk("IDAT", e.deflated.Bytes())
	e.appendChunk("IEND", nil)
	return e.file
}

func (e *encoder) appendChunk(kind string, data []byte) {
	e.file = binary.BigEndian.AppendUint32(e.file, uint32(len(data)))
	start := len(e.file)
	e.file = append(append(e.file, kind...), data...)
	e.file = binary.BigEndian.AppendUint32(e.file, crc32.ChecksumIEEE(e.file[start:]))
}

// A Masks encodes masks of one size, at one bit a pixel.
type Masks struct {
	encoder
	rows []byte // each is 0, for no filter, and then the bits
}

// NewMasks returns an encoder for masks of the given size.
func NewMasks(width, height int) *Masks {
	return &Masks{newEncoder(width, height, 1, grey, zlib.BestSpeed), make([]byte, (1+(width+7)/8)*height)}
}

// Encode returns the file of the mask that has the given runs of pixels, each
// within a row. The result lasts until the next call.
func (m *Masks) Encode(runs iter.Seq2[int, int]) []byte {
	stride := len(m.rows) / m.height
	clear(m.rows)
	for from, to := range runs {
		y := from / m.width
		setBits(m.rows[y*stride+1:], from-y*m.width, to-y*m.width)
	}
	return m.encode(func(w io.Writer) { _, _ = w.Write(m.rows) })
}

// setBits counts bits from the highest of the first byte.
func setBits(bits []byte, from, to int) {
	first, last := from/8, (to-1)/8
	head, tail := byte(0xff)>>(from%8), byte(0xff)<<(7-(to-1)%8)
	if first == last {
		bits[first] |= head & tail
		return
	}
	bits[first] |= head
	picture.Mark(bits[first+1 : last])
	bits[last] |= tail
}

// A Pictures encodes colour pictures of one size.
type Pictures struct{ encoder }

// NewPictures returns an encoder for pictures of the given size.
func NewPictures(width, height int) *Pictures {
	return &Pictures{newEncoder(width, height, 8, rgb, zlib.HuffmanOnly)} // a camera's noise never repeats
}

// Encode returns the file of rows of blue, green and red bytes. The result lasts
// until the next call.
func (p *Pictures) Encode(bgr []byte) []byte {
	return p.encode(func(w io.Writer) {
		filtered := make([]byte, 1+3*p.width)
		filtered[0] = fromLeft
		for row := range slices.Chunk(bgr, 3*p.width) {
			var blue, green, red byte
			for out := filtered[1:]; len(out) >= 3 && len(row) >= 3; out, row = out[3:], row[3:] {
				b, g, r := row[0], row[1], row[2]
				out[0], out[1], out[2] = r-red, g-green, b-blue
				blue, green, red = b, g, r
			}
			_, _ = w.Write(filtered)
		}
	})
}

// A Greys encodes grey pictures of one size that are mostly flat.
type Greys struct{ encoder }

// NewGreys returns an encoder for pictures of the given size.
func NewGreys(width, height int) *Greys {
	return &Greys{newEncoder(width, height, 8, grey, zlib.BestSpeed)}
}

// Encode returns the file of rows of bytes. The result lasts until the next call.
func (g *Greys) Encode(pix []byte) []byte {
	return g.encode(func(w io.Writer) {
		unfiltered := make([]byte, 1+g.width)
		for row := range slices.Chunk(pix, g.width) {
			copy(unfiltered[1:], row)
			_, _ = w.Write(unfiltered)
		}
	})
}

// A Cutouts encodes colour pictures of one size that are mostly transparent.
type Cutouts struct{ encoder }

// NewCutouts returns an encoder for pictures of the given size.
func NewCutouts(width, height int) *Cutouts {
	return &Cutouts{newEncoder(width, height, 8, rgba, zlib.BestSpeed)}
}

// Encode returns the file of blue, green and red bytes with an alpha for each
// pixel. What is wholly transparent is stored as black. The result lasts until the next call.
func (c *Cutouts) Encode(bgr, alpha []byte) []byte {
	return c.encode(func(w io.Writer) {
		unfiltered := make([]byte, 1+4*c.width)
		for y := range c.height {
			clear(unfiltered)
			for x, opacity := range alpha[y*c.width:][:c.width] {
				if opacity > 0 {
					in, out := bgr[3*(y*c.width+x):], unfiltered[1+4*x:]
					out[0], out[1], out[2], out[3] = in[2], in[1], in[0], opacity
				}
			}
			_, _ = w.Write(unfiltered)
		}
	})
}
