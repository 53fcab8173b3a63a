package picture

import (
	"bytes"
	"image"
	"iter"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// A Grid relates a frame to the picture in which each pixel is the average of
// a square of the frame's. The frame's last rows and columns, if they do not
// fill a square, take after their neighbours.
type Grid struct {
	FrameWidth, FrameHeight int
	Factor                  int // the side of a square
	Width, Height           int
	colourTaps              taps
}

// NewGrid divides a frame into squares with the given side.
func NewGrid(frameWidth, frameHeight, factor int) *Grid {
	g := &Grid{FrameWidth: frameWidth, FrameHeight: frameHeight, Factor: factor, Width: frameWidth / factor, Height: frameHeight / factor}
	g.colourTaps = g.newTaps(3)
	return g
}

// taps say where each byte of a frame's row lies in a row of the picture that
// has one channel after another: a place, and a share of the way to the next.
type taps struct{ places, shares []float32 }

func (g *Grid) newTaps(channels int) (t taps) {
	for x := range g.FrameWidth {
		before, share := g.between(x, g.Width)
		for c := range channels {
			t.places, t.shares = append(t.places, float32(c*g.Width+before)), append(t.shares, share)
		}
	}
	return t
}

// between finds the square whose centre comes before a frame's row or column,
// and the share of the way to the next.
func (g *Grid) between(position, squares int) (before int, share float32) {
	at := min(max((float32(position)+0.5)/float32(g.Factor)-0.5, 0), float32(squares-1))
	before = min(int(at), squares-2)
	return before, at - float32(before)
}

// Reduce sets dst from a frame.
func (g *Grid) Reduce(dst *Picture, frame Raster) { g.ReduceRows(dst, frame, 0, g.Height) }

// Crop sets dst to the part of a frame that starts at a corner, at full size.
func (g *Grid) Crop(dst *Picture, frame Raster, corner image.Point) {
	part, scratch := BGR{Pix: make([]uint8, 3*dst.Width*dst.Height), Stride: 3 * dst.Width}, make([]uint8, 3*g.FrameWidth)
	for y := range dst.Height {
		copy(part.Pix[y*part.Stride:][:part.Stride], frame.Row(scratch, corner.Y+y)[3*corner.X:])
	}
	(&Grid{FrameWidth: dst.Width, FrameHeight: dst.Height, Factor: 1, Width: dst.Width, Height: dst.Height}).Reduce(dst, part)
}

// ReduceRows is Reduce for some of dst's rows.
func (g *Grid) ReduceRows(dst *Picture, frame Raster, from, to int) {
	var reduceRow func(dst [3][]float32, y int)
	switch planes, planar := frame.(YUV); {
	case planar:
		reduceRow = planes.newReducer(g.Width, g.Factor).reduceRow
	case g.Factor == 1:
		scratch := make([]uint8, 3*g.Width)
		reduceRow = func(dst [3][]float32, y int) { splitColours(dst[0], dst[1], dst[2], frame.Row(scratch, y)) }
	case g.Factor == 2:
		reduceRow = g.halver(frame)
	default:
		reduceRow = g.averager(frame)
	}
	for y := from; y < to; y++ {
		reduceRow(dst.row(y), y)
	}
}

// halver is averager for the usual factor, which needs no scalar loop.
func (g *Grid) halver(frame Raster) func(dst [3][]float32, y int) {
	rows, upper, lower := New(2*g.Width, 1).Planes, make([]uint8, 6*g.Width), make([]uint8, 6*g.Width)
	return func(dst [3][]float32, y int) {
		splitMeanColours(rows[0], rows[1], rows[2], frame.Row(upper, 2*y), frame.Row(lower, 2*y+1))
		for c, row := range rows {
			halveRow(dst[c], row, row)
		}
	}
}

// averager returns the function that reduces one row.
func (g *Grid) averager(frame Raster) func(dst [3][]float32, y int) {
	length := 3 * g.Factor * g.Width
	down, both, zeros := make([]float32, length), [][]float32{make([]float32, length)}, make([]float32, length)
	black, upperScratch, lowerScratch := make([]uint8, length), make([]uint8, length), make([]uint8, length)
	var shifted [][]float32
	for x := range g.Factor {
		shifted = append(shifted, down[3*x:])
	}
	weights := slices.Repeat([]float32{1 / float32(g.Factor*g.Factor)}, g.Factor)
	return func(dst [3][]float32, y int) {
		for base, k := zeros, 0; k < g.Factor; base, k = down, k+2 {
			upper, lower := frame.Row(upperScratch, y*g.Factor+k), black
			if k+1 < g.Factor {
				lower = frame.Row(lowerScratch, y*g.Factor+k+1)
			}
			addBytes(down, base, upper, lower)
		}
		vec.Combine(both, shifted, weights, 0, length-3*(g.Factor-1))
		pickEvery(dst[0], dst[1], dst[2], both[0], 3*g.Factor)
		separateColours(dst[0], dst[1], dst[2])
	}
}

// pickEvery is quicker than three vector gathers, as long as it has the registers to itself.
//
//go:noinline
func pickEvery(blue, green, red, bgr []float32, step int) {
	green, red = green[:len(blue)], red[:len(blue)]
	for x, at := 0, 0; x < len(blue); x, at = x+1, at+step {
		pixel := bgr[at : at+3 : at+3]
		blue[x], green[x], red[x] = pixel[0], pixel[1], pixel[2]
	}
}

// Enlarge sets a frame's bytes to those of base, which may be nil for black,
// plus the picture at the frame's size.
func (g *Grid) Enlarge(dst, base []uint8, p *Picture) {
	w, colours := g.Width, make([]float32, 3*g.Width)
	g.enlarge(dst, base, g.colourTaps, func(y int) []float32 {
		row := p.row(y)
		joinColours(colours[:w], colours[w:], colours[2*w:], row[0], row[1], row[2])
		return colours
	})
}

// EnlargePlane sets dst, which has a byte for each pixel of the frame, to a plane at that size.
func (g *Grid) EnlargePlane(dst []uint8, plane []float32) {
	g.enlarge(dst, nil, g.newTaps(1), func(y int) []float32 { return plane[y*g.Width:][:g.Width] })
}

func (g *Grid) enlarge(dst, base []uint8, t taps, row func(y int) []float32) {
	length := len(t.places)
	upper, lower, under := make([]float32, length), make([]float32, length), make([]uint8, length)
	stretched := 0
	for y := range g.FrameHeight {
		above, share := g.between(y, g.Height)
		for ; stretched < above+2; stretched++ {
			upper, lower = lower, upper
			stretch(lower, row(stretched), t.places, t.shares)
		}
		if base != nil {
			under = base[y*length:]
		}
		addBlend(dst[y*length:][:length], under, upper, lower, share)
	}
}

// Outline yields the runs of a frame in which the interpolated scores are
// positive, so that outlines run between the squares' centres and not round
// their corners. Marks has the squares whose own scores are. No run is longer
// than its row.
func (g *Grid) Outline(scores []float32, marks []uint8) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		row, blended := make([]float32, g.Width), make([]uint8, g.Width)
		for y := range g.FrameHeight {
			coarse := marks[min(y, g.Height-1)*g.Width:][:g.Width]
			if g.Factor > 1 {
				above, share := g.between(y, g.Height)
				if bytes.IndexByte(marks[above*g.Width:][:2*g.Width], Marked) < 0 {
					continue
				}
				vec.Combine([][]float32{row}, [][]float32{scores[above*g.Width:], scores[(above+1)*g.Width:]}, []float32{1 - share, share}, 0, g.Width)
				markPositive(blended, row)
				coarse = blended
			}
			for from, to := range Runs(coarse) {
				if from, to = g.crossing(row, from), g.crossing(row, to); from < to && !yield(y*g.FrameWidth+from, y*g.FrameWidth+to) {
					return
				}
			}
		}
	}
}

// crossing is the first column of the frame past the change of sign before square x.
func (g *Grid) crossing(scores []float32, x int) int {
	switch {
	case x == 0 || g.Factor == 1:
		return x
	case x == g.Width:
		return g.FrameWidth
	}
	return int(math.Ceil(float64((float32(x)-0.5+scores[x-1]/(scores[x-1]-scores[x]))*float32(g.Factor) - 0.5)))
}
