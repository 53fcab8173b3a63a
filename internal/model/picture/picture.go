// Package picture holds frames as the model sees them: planes of luma and
// chroma, on a grid that may be coarser than the frame's.
package picture

import (
	"bytes"
	"iter"
	"slices"
)

// A Picture is planes of luma, from 0 to 255, and of blue and red chroma,
// which are 0 for grey.
type Picture struct {
	Width, Height int
	Planes        [3][]float32
}

// Zero is the byte that stands for 0 in each plane.
var Zero = [3]float32{0, 128, 128}

// New returns a black picture.
func New(width, height int) *Picture {
	p := &Picture{Width: width, Height: height}
	for c := range p.Planes {
		p.Planes[c] = make([]float32, width*height)
	}
	return p
}

func (p *Picture) row(y int) (row [3][]float32) {
	for c, plane := range p.Planes {
		row[c] = plane[y*p.Width:][:p.Width]
	}
	return row
}

// Fill sets every value of a plane.
func Fill(plane []float32, value float32) { fill(plane, value) }

// ToBytes sets dst to the values of src, scaled and then offset, and rounded.
func ToBytes(dst []uint8, src []float32, scale, offset float32) { toBytes(dst, src, scale, offset) }

// FromBytes sets dst to the bytes of src, less the one that stands for 0.
func FromBytes(dst []float32, src []uint8, zero float32) { fromBytes(dst, src, zero) }

// Copy sets p to a picture of the same size.
func (p *Picture) Copy(from *Picture) {
	for c, plane := range p.Planes {
		copy(plane, from.Planes[c])
	}
}

// Clone returns a copy.
func (p *Picture) Clone() *Picture {
	clone := New(p.Width, p.Height)
	clone.Copy(p)
	return clone
}

// CopyMarked copies only the marked pixels.
func (p *Picture) CopyMarked(source *Picture, marks []uint8) {
	for from, to := range Runs(marks) {
		for c, plane := range p.Planes {
			copy(plane[from:to], source.Planes[c][from:])
		}
	}
}

// Difference is the sum over the planes of how far pixel i is from pixel j of q.
func (p *Picture) Difference(i int, q *Picture, j int) (sum float32) {
	for c, plane := range p.Planes {
		d := plane[i] - q.Planes[c][j]
		sum += max(d, -d)
	}
	return sum
}

// ExtendOver sets a plane's outermost rows and columns, so many deep, to the nearest that lie within them.
func ExtendOver[T any](plane []T, width, depth int) {
	for row := range slices.Chunk(plane, width) {
		for k := range depth {
			row[k], row[width-1-k] = row[depth], row[width-1-depth]
		}
	}
	last := len(plane) - width
	for k := range depth {
		copy(plane[k*width:], plane[depth*width:][:width])
		copy(plane[last-k*width:], plane[last-depth*width:][:width])
	}
}

// HalveRow sets dst to the averages of the 2 x 2 blocks of two rows.
func HalveRow(dst, upper, lower []float32) { halveRow(dst, upper, lower) }

// Mix sets dst to the bytes that lie a share of the way from a to b.
func Mix(dst, a, b []uint8, share float32) { mix(dst, a, b, share) }

// Marked is the value of a marked pixel in a plane of bytes; others are 0.
const Marked = 255

// MarkPositive marks the pixels whose score is above 0, and clears the rest.
func MarkPositive(marks []uint8, scores []float32) { markPositive(marks, scores) }

// Mark marks all the pixels.
func Mark(marks []uint8) {
	for len(marks) > 0 {
		marks = marks[copy(marks, allMarked):]
	}
}

var allMarked = bytes.Repeat([]byte{Marked}, 1024)

// Runs yields the start and the end of each stretch of marked pixels.
func Runs(marks []uint8) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for at := 0; at < len(marks); {
			gap := bytes.IndexByte(marks[at:], Marked)
			if gap < 0 {
				return
			}
			from := at + gap
			if at = from + bytes.IndexByte(marks[from:], 0); at < from {
				at = len(marks)
			}
			if !yield(from, at) {
				return
			}
		}
	}
}
