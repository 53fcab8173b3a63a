// Package bilevel encodes masks as 1-bit PNG files, several times faster than a
// general encoder, which must look at every byte more than once.
package bilevel

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"iter"

	"github.com/klauspost/compress/zlib"

	"github.com/bgsplit/bgsplit/internal/picture"
)

// An Encoder encodes masks of one size, and reuses its storage.
type Encoder struct {
	width, height int
	rows          []byte // each is PNG's filter byte, 0, and then the bits
	deflated      bytes.Buffer
	deflater      *zlib.Writer
	file          []byte
}

// NewEncoder returns an encoder for masks of the given size.
func NewEncoder(width, height int) *Encoder {
	e := &Encoder{width: width, height: height, rows: make([]byte, (1+(width+7)/8)*height)}
	e.deflater, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed) // only a bad level fails
	return e
}

// Encode returns the PNG file of the mask that has the given spans of pixels,
// each within a row. The result lasts until the next call.
func (e *Encoder) Encode(spans iter.Seq2[int, int]) []byte {
	stride := len(e.rows) / e.height
	clear(e.rows)
	for from, to := range spans {
		y := from / e.width
		setBits(e.rows[y*stride+1:], from-y*e.width, to-y*e.width)
	}
	e.deflated.Reset()
	e.deflater.Reset(&e.deflated)
	_, _ = e.deflater.Write(e.rows) // a bytes.Buffer does not fail
	_ = e.deflater.Close()

	header := [13]byte{8: 1} // width, height, one bit a pixel, grey
	binary.BigEndian.PutUint32(header[0:], uint32(e.width))
	binary.BigEndian.PutUint32(header[4:], uint32(e.height))
	e.file = append(e.file[:0], "\x89PNG\r\n\x1a\n"...)
	e.appendChunk("IHDR", header[:])
	e.appendChunk("IDAT", e.deflated.Bytes())
	e.appendChunk("IEND", nil)
	return e.file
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

func (e *Encoder) appendChunk(kind string, data []byte) {
	e.file = binary.BigEndian.AppendUint32(e.file, uint32(len(data)))
	start := len(e.file)
	e.file = append(append(e.file, kind...), data...)
	e.file = binary.BigEndian.AppendUint32(e.file, crc32.ChecksumIEEE(e.file[start:]))
}
