package picture

import (
	"bytes"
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
	// For each byte of a frame's row, places and shares say where it lies in a
	// row of blues, then greens, then reds.
	places, shares []float32
}

// NewGrid divides a frame into squares with the given side.
func NewGrid(frameWidth, frameHeight, factor int) *Grid {
	g := &Grid{FrameWidth: frameWidth, FrameHeight: frameHeight, Factor: factor, Width: frameWidth / factor, Height: frameHeight / factor}
	for x := range frameWidth {
		before, share := g.between(x, g.Width)
		for c := range 3 {
			g.places, g.shares = append(g.places, float32(c*g.Width+before)), append(g.shares, share)
		}
	}
	return g
}

// between finds the square whose centre comes before a frame's row or column,
// and the share of the way to the next.
func (g *Grid) between(position, squares int) (before int, share float32) {
	at := min(max((float32(position)+0.5)/float32(g.Factor)-0.5, 0), float32(squares-1))
	before = min(int(at), squares-2)
	return before, at - float32(before)
}

// Reduce sets dst from a frame's blue, green and red bytes.
func (g *Grid) Reduce(dst *Picture, bgr []uint8) {
	switch g.Factor {
	case 1:
		splitColours(dst.Planes[0], dst.Planes[1], dst.Planes[2], bgr)
	case 2:
		g.halve(dst, bgr)
	default:
		g.average(dst, bgr)
	}
}

// halve is average for the usual factor, which needs no scalar loop.
func (g *Grid) halve(dst *Picture, bgr []uint8) {
	rows := New(2*g.Width, 1).Planes
	for y := range g.Height {
		upper := bgr[6*y*g.FrameWidth:]
		splitMeanColours(rows[0], rows[1], rows[2], upper, upper[3*g.FrameWidth:])
		for c, row := range rows {
			halveRow(dst.Planes[c][y*g.Width:][:g.Width], row, row)
		}
	}
}

func (g *Grid) average(dst *Picture, bgr []uint8) {
	length := 3 * g.Factor * g.Width
	down, both, zeros := make([]float32, length), [][]float32{make([]float32, length)}, make([]float32, length)
	black := make([]uint8, length)
	var shifted [][]float32
	for x := range g.Factor {
		shifted = append(shifted, down[3*x:])
	}
	weights := slices.Repeat([]float32{1 / float32(g.Factor*g.Factor)}, g.Factor)
	for y := range g.Height {
		for base, k := zeros, 0; k < g.Factor; base, k = down, k+2 {
			upper, lower := bgr[3*(y*g.Factor+k)*g.FrameWidth:], black
			if k+1 < g.Factor {
				lower = upper[3*g.FrameWidth:]
			}
			addBytes(down, base, upper, lower)
		}
		vec.Combine(both, shifted, weights, 0, length-3*(g.Factor-1))
		blue, green, red := dst.Planes[0][y*g.Width:][:g.Width], dst.Planes[1][y*g.Width:][:g.Width], dst.Planes[2][y*g.Width:][:g.Width]
		pickEvery(blue, green, red, both[0], 3*g.Factor)
		separateColours(blue, green, red)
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
	length, w := 3*g.FrameWidth, g.Width
	upper, lower, colours, under := make([]float32, length), make([]float32, length), make([]float32, 3*w), make([]uint8, length)
	stretched := 0
	for y := range g.FrameHeight {
		above, share := g.between(y, g.Height)
		for ; stretched < above+2; stretched++ {
			at := stretched * w
			joinColours(colours[:w], colours[w:], colours[2*w:], p.Planes[0][at:], p.Planes[1][at:], p.Planes[2][at:])
			upper, lower = lower, upper
			stretch(lower, colours, g.places, g.shares)
		}
		if base != nil {
			under = base[y*length:]
		}
		addBlend(dst[y*length:][:length], under, upper, lower, share)
	}
}

// Outline yields the spans of a frame in which the interpolated scores are
// positive, so that outlines run between the squares' centres and not round
// their corners. Marks has the squares whose own scores are. No span is longer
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
			for from, to := range Spans(coarse) {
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
