package mask

import (
	"image"
	"slices"

	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// A Gate finds the parts of a frame that differ from the background at all,
// so that the network need not look at the rest. It serves one goroutine.
type Gate struct {
	sums, excess []float32
	marks        []uint8
}

const (
	cellSide = 4
	// context is how far round a change the network looks.
	context = 8
	// boxCost is what a box costs beyond its pixels, in pixels.
	boxCost = 1000
	// A cell has changed if its mean squared residual, in noise levels, is over
	// cellLimit. Cells that touch are worth a look if their excess is over groupLimit.
	cellLimit, groupLimit = 4, 10
)

// Boxes gives rectangles that cover the changes, and may overlap.
func (g *Gate) Boxes(frame, back *picture.Picture, noise background.Noise) (boxes []image.Rectangle) {
	across := g.measure(frame, back, noise)
	bounds := image.Rect(0, 0, frame.Width, frame.Height)
	for _, group := range blobsOf(g.marks, across) {
		var excess float32
		for _, r := range group {
			for _, value := range g.excess[r.y*across:][r.from:r.to] {
				excess += value
			}
		}
		if excess > groupLimit {
			cells := group.box()
			box := image.Rectangle{Min: cells.Min.Mul(cellSide), Max: cells.Max.Mul(cellSide)}
			boxes = include(boxes, box.Inset(-context).Intersect(bounds))
		}
	}
	return boxes
}

// measure marks the cells that have changed, and gives the number in a row.
func (g *Gate) measure(frame, back *picture.Picture, noise background.Noise) (across int) {
	width, f, b := frame.Width, frame.Planes, back.Planes
	across, down := (width+cellSide-1)/cellSide, (frame.Height+cellSide-1)/cellSide
	if len(g.marks) != across*down {
		g.sums, g.excess, g.marks = make([]float32, 2*cellSide*across), make([]float32, across*down), make([]uint8, across*down)
	}
	sums, pairs := g.sums[:cellSide*across], g.sums[cellSide*across:][:2*across]
	for row := range down {
		clear(sums)
		for y := row * cellSide; y < min((row+1)*cellSide, frame.Height); y++ {
			at := y * width
			addSurprise(sums[:width], f[0][at:], f[1][at:], f[2][at:], b[0][at:], b[1][at:], b[2][at:],
				noise.Usual[at:], noise.Wide[at:], noise.Chroma[at:])
		}
		picture.HalveRow(pairs, sums, sums)
		picture.HalveRow(g.excess[row*across:][:across], pairs, pairs)
	}
	excessOver(g.excess, 1.0/cellSide, cellLimit)
	picture.MarkPositive(g.marks, g.excess)
	return across
}

// include adds a box, joining it with others where that costs less than leaving them apart.
func include(boxes []image.Rectangle, box image.Rectangle) []image.Rectangle {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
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
