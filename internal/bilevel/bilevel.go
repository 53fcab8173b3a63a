// Package bilevel encodes masks as 1-bit PNG files, several times faster than a
// general encoder, which must look at every byte more than once.
package bilevel

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/klauspost/compress/zlib"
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

// Encode returns the PNG file of a mask whose bytes are 0 or 255. The result
// lasts until the next call.
func (e *Encoder) Encode(mask []byte) []byte {
	stride := len(e.rows) / e.height
	clear(e.rows)
	for y := range e.height {
		pack(e.rows[y*stride+1:(y+1)*stride], mask[y*e.width:(y+1)*e.width])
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

// pack sets the bits of a row's marked pixels, leftmost highest.
func pack(bits, row []byte) {
	first := bytes.IndexByte(row, 255) // a vector scan, and most rows are empty
	if first < 0 {
		return
	}
	x := first &^ 7
	for ; x+8 <= len(row); x += 8 {
		// Byte k keeps bit 7-k, and the product sums all eight in its top byte.
		bits[x/8] = byte((binary.LittleEndian.Uint64(row[x:]) & 0x0102040810204080) * 0x0101010101010101 >> 56)
	}
	for ; x < len(row); x++ {
		bits[x/8] |= row[x] & (0x80 >> (x % 8))
	}
}

func (e *Encoder) appendChunk(kind string, data []byte) {
	e.file = binary.BigEndian.AppendUint32(e.file, uint32(len(data)))
	start := len(e.file)
	e.file = append(append(e.file, kind...), data...)
	e.file = binary.BigEndian.AppendUint32(e.file, crc32.ChecksumIEEE(e.file[start:]))
}
