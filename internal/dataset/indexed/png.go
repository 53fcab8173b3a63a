package indexed

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"io"

	"github.com/klauspost/compress/flate"
)

// A pngReader decodes the kinds of PNG that masks and labels nearly always
// are: grey or palette, 1 or 8 bits, opaque, not interlaced. image/png
// allocates for every file and unpacks bits one at a time, and would take
// nearly all of the time of scoring. It still gets every other file, and any
// damaged one, so it alone words the errors.
type pngReader struct {
	header, palette, deflated []byte
	rows                      []byte
	inflater                  io.ReadCloser
}

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	greyType     = 0
	paletteType  = 3
	zlibHeader   = 2
)

// decode reports whether it could read file into p.
func (r *pngReader) decode(p *Picture, file []byte) bool {
	if !r.split(file) || len(r.header) != 13 || len(r.deflated) < zlibHeader {
		return false
	}
	width, height := binary.BigEndian.Uint32(r.header), binary.BigEndian.Uint32(r.header[4:])
	depth, colourType := int(r.header[8]), r.header[9]
	pixels := uint64(width) * uint64(height)
	if pixels == 0 || pixels > maxPixels || depth != 1 && depth != 8 || string(r.header[10:]) != "\x00\x00\x00" {
		return false
	}
	stride := 1 + (int(width)*depth+7)/8
	if !r.setPalette(p, colourType, depth) || !r.inflate(stride, int(height)) {
		return false
	}
	p.resize(int(width), int(height))
	for y := range p.Height {
		above, row := r.rows[y*stride:][:stride], r.rows[(y+1)*stride:][:stride]
		if !unfilter(row[0], row[1:], above[1:]) {
			return false
		}
		if dst := p.Pix[y*p.Width:][:p.Width]; depth == 1 {
			unpackBits(dst, row[1:])
		} else {
			copy(dst, row[1:])
		}
	}
	return true
}

// split gathers the chunks. Their checksums make zlib's slower one needless.
func (r *pngReader) split(file []byte) bool {
	r.header, r.palette, r.deflated = nil, nil, r.deflated[:0]
	file, isPNG := bytes.CutPrefix(file, []byte(pngSignature))
	for isPNG && len(file) >= 12 {
		size := binary.BigEndian.Uint32(file)
		if int64(size) > int64(len(file)-12) {
			return false
		}
		chunk, sum := file[4:8+size], binary.BigEndian.Uint32(file[8+size:])
		if crc32.ChecksumIEEE(chunk) != sum {
			return false
		}
		switch string(chunk[:4]) {
		case "IHDR":
			r.header = chunk[4:]
		case "PLTE":
			r.palette = chunk[4:]
		case "IDAT":
			r.deflated = append(r.deflated, chunk[4:]...)
		case "tRNS":
			return false
		case "IEND":
			return true
		}
		file = file[12+size:]
	}
	return false
}

func (r *pngReader) setPalette(p *Picture, colourType byte, depth int) bool {
	if colourType == greyType {
		p.setGreys(1 << depth)
		return true
	}
	for i := range p.Palette {
		p.Palette[i] = color.RGBA{A: 255}
		if c := r.palette; 3*i+2 < len(c) {
			p.Palette[i] = color.RGBA{c[3*i], c[3*i+1], c[3*i+2], 255}
		}
	}
	return colourType == paletteType && r.palette != nil
}

// inflate fills rows, below a row of zeros for the first one to be filtered against.
func (r *pngReader) inflate(stride, height int) bool {
	if r.inflater == nil {
		r.inflater = flate.NewReader(nil)
	}
	if r.inflater.(flate.Resetter).Reset(bytes.NewReader(r.deflated[zlibHeader:]), nil) != nil {
		return false
	}
	r.rows = sized(r.rows, (height+1)*stride)
	clear(r.rows[:stride])
	_, err := io.ReadFull(r.inflater, r.rows[stride:])
	return err == nil
}

// unfilter undoes one of PNG's five row filters, at a byte a pixel.
func unfilter(filter byte, row, above []byte) bool {
	above = above[:len(row)]
	var left, corner byte
	switch filter {
	case 0:
	case 1:
		for i, v := range row {
			left += v
			row[i] = left
		}
	case 2:
		addRow(row, above)
	case 3:
		for i, up := range above {
			left = row[i] + byte((int(left)+int(up))/2)
			row[i] = left
		}
	case 4:
		for i, up := range above {
			if up != corner {
				left = paeth(int(left), int(up), int(corner))
			}
			left += row[i]
			row[i], corner = left, up
		}
	default:
		return false
	}
	return true
}

// addRow adds eight bytes at a time, keeping carries out of the next byte.
func addRow(row, above []byte) {
	const tops = 0x8080808080808080
	for ; len(row) >= 8 && len(above) >= 8; row, above = row[8:], above[8:] {
		a, b := binary.LittleEndian.Uint64(row), binary.LittleEndian.Uint64(above)
		binary.LittleEndian.PutUint64(row, (a&^tops+b&^tops)^(a^b)&tops)
	}
	for i := range row {
		row[i] += above[i]
	}
}

// paeth picks the neighbour nearest to left + up - corner.
func paeth(left, up, corner int) byte {
	distance := func(v int) int { return max(left+up-corner-v, v+corner-left-up) }
	switch {
	case distance(left) <= min(distance(up), distance(corner)):
		return byte(left)
	case distance(up) <= distance(corner):
		return byte(up)
	}
	return byte(corner)
}

// unpackBits gives each bit, highest first, a byte of its own.
func unpackBits(dst, packed []byte) {
	// The product holds eight copies of the byte, nine bits apart.
	const copies, lowest = 0x8040201008040201, 0x0101010101010101
	for ; len(dst) >= 8; dst, packed = dst[8:], packed[1:] {
		binary.LittleEndian.PutUint64(dst, uint64(packed[0])*copies>>7&lowest)
	}
	for i := range dst {
		dst[i] = packed[0] >> (7 - i) & 1
	}
}
