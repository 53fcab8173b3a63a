package mask

import (
	"image"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// A gate finds the parts of a frame that differ from the background at all,
// so that the network need not look at the rest. It serves one goroutine.
type gate struct {
	// strictness scales its limits; it is 1 by default.
	strictness float32
	lumaFloor  float32
	sums       [][]float32 // for each worker
	excess     []float32
	marks      []uint8
}

const (
	cellSide = 4
	// surround is how far round a change the network looks.
	surround = 8
	// boxCost is what a box costs beyond its pixels, in pixels.
	boxCost = 1000
	// A cell has changed if its mean squared residual, in noise levels, is over
	// cellLimit. Cells that touch are worth a look if their excess is over groupLimit.
	cellLimit, groupLimit = 4, 6
	// No video counts as cleaner than these variances. Luma's lets a change of 5 levels through.
	leastLuma, leastChroma = 4, 8
)

// newGate takes the odds that a sensitivity stands for, and the factor by which
// frames are reduced, which makes both their noise and small objects fainter.
func newGate(odds float64, factor int) gate {
	return gate{strictness: float32(math.Pow(odds, -0.15)), lumaFloor: float32(leastLuma / math.Sqrt(float64(factor)))}
}

// boxes gives rectangles that cover the changes, and may overlap. It calls the
// view's Paint for each strip just before it reads it, while that is in cache.
func (g *gate) boxes(v *View, team *parallel.Team) (boxes []image.Rectangle) {
	frame, across := v.Frame, g.measure(v, team)
	bounds := image.Rect(0, 0, frame.Width, frame.Height)
	for _, group := range blobsOf(g.marks, across) {
		var excess float32
		for _, r := range group {
			for _, value := range g.excess[r.y*across:][r.from:r.to] {
				excess += value
			}
		}
		if excess > g.strictness*groupLimit {
			cells := group.box()
			box := image.Rectangle{Min: cells.Min.Mul(cellSide), Max: cells.Max.Mul(cellSide)}
			boxes = include(boxes, box.Inset(-surround).Intersect(bounds))
		}
	}
	return boxes
}

// measure marks the cells that have changed, and gives the number in a row.
func (g *gate) measure(v *View, team *parallel.Team) (across int) {
	width, height, f, b := v.Frame.Width, v.Frame.Height, v.Frame.Planes, v.Background.Planes
	across, down := (width+cellSide-1)/cellSide, (height+cellSide-1)/cellSide
	if len(g.marks) != across*down || len(g.sums[0]) != 2*cellSide*across {
		g.sums, g.excess, g.marks = nil, make([]float32, across*down), make([]uint8, across*down)
	}
	for len(g.sums) < team.Size() {
		g.sums = append(g.sums, make([]float32, 2*cellSide*across))
	}
	team.Bands(down, func(worker, from, to int) {
		sums, pairs := g.sums[worker][:cellSide*across], g.sums[worker][cellSide*across:][:2*across]
		for row := from; row < to; row++ {
			first, end := row*cellSide*width, min((row+1)*cellSide, height)*width
			if clear(sums); v.Paint != nil {
				v.Paint(first, end)
			}
			for at := first; at < end; at += width {
				addSurprise(sums[:width], f[0][at:], f[1][at:], f[2][at:], b[0][at:], b[1][at:], b[2][at:],
					v.Noise.Usual[at:], v.Noise.Wide[at:], v.Noise.Chroma[at:], g.strictness*g.lumaFloor, g.strictness*leastChroma)
			}
			picture.HalveRow(pairs, sums, sums)
			picture.HalveRow(g.excess[row*across:][:across], pairs, pairs)
		}
	})
	excessOver(g.excess, 1.0/cellSide, g.strictness*cellLimit)
	picture.MarkPositive(g.marks, g.excess)
	return across
}

// include adds a box, joining it with others where that costs less than leaving them apart.
func include(boxes []image.Rectangle, box image.Rectangle) []image.Rectangle {
	for {
		at := slices.IndexFunc(boxes, func(other image.Rectangle) bool {
			return area(other.Union(box)) < area(other)+area(box)+boxCost
		})
		if at < 0 {
			return append(boxes, box)
		}
		box = box.Union(boxes[at])
		boxes = slices.Delete(boxes, at, at+1)
	}
}
