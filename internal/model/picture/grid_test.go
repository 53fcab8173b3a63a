package picture

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestReduceAveragesSquaresAndEnlargeUndoesIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const width, height = 53, 37
	for factor := 1; factor <= 5; factor++ {
		g, frame := NewGrid(width, height, factor), make([]uint8, 3*width*height)
		for i := range frame {
			frame[i] = uint8(random.IntN(256))
		}
		p := New(g.Width, g.Height)
		g.Reduce(p, g.Packed(frame))
		back := make([]uint8, len(frame))
		g.Enlarge(back, nil, p)
		// With an odd factor, a pixel of the frame lies on each square's centre.
		for i := range p.Planes[0] {
			left, top := i%g.Width*factor, i/g.Width*factor
			var mean [3]float64
			for k := range 3 * factor * factor {
				mean[k%3] += float64(frame[3*((top+k/3/factor)*width+left+k/3%factor)+k%3]) / float64(factor*factor)
			}
			if want := 0.114*mean[0] + 0.587*mean[1] + 0.299*mean[2]; math.Abs(float64(p.Planes[0][i])-want) > 0.01 {
				t.Fatalf("factor %d: luma %d is %g, want %g", factor, i, p.Planes[0][i], want)
			}
			for c, got := range back[3*((top+factor/2)*width+left+factor/2):][:3] {
				if factor%2 == 1 && math.Abs(float64(got)-mean[c]) > 0.51 {
					t.Fatalf("factor %d: square %d comes back as %d, want %g", factor, i, got, mean[c])
				}
			}
		}
	}
}

func TestOutlineFollowsACircleBetweenTheSquares(t *testing.T) {
	const size, factor, radius = 122, 4, 41.3
	inside := func(x, y float64) float64 { return radius - math.Hypot(x-60, y-57) }
	g := NewGrid(size, size, factor)
	scores, marks := make([]float32, g.Width*g.Height), make([]uint8, size*size)
	for i := range scores {
		scores[i] = float32(inside(float64(i%g.Width*factor)+1.5, float64(i/g.Width*factor)+1.5))
	}
	coarse := make([]uint8, len(scores))
	MarkPositive(coarse, scores)
	for from, to := range g.Outline(scores, coarse) {
		Mark(marks[from:to])
	}
	for i, mark := range marks {
		if depth := inside(float64(i%size), float64(i/size)); math.Abs(depth) > 0.1 && (mark == Marked) != (depth > 0) {
			t.Fatalf("pixel %d, %d is %d, %.2f inside the circle", i%size, i/size, mark, depth)
		}
	}
}
