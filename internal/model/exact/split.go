package exact

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// A Split is the decomposition of one window. It is valid until a frame is added.
type Split struct {
	window *Window
	poses  []align.Pose
	// factors has L's left factor for luma, and one plane for each chroma.
	factors [3][][]float32
	result  *decompose.Result
	sparse  *mat.Dense
}

// colourFrames is how many frames the background's colour is the median of.
const colourFrames = 15

func (s *Split) keep(result *decompose.Result) {
	s.result, s.sparse, s.factors = result, result.S(), [3][][]float32{}
	pixels := s.window.width * s.window.height
	s.factors[0] = slices.Collect(slices.Chunk(make([]float32, max(result.Rank(), 1)*pixels), pixels))
	for k, value := range result.Values {
		for i := range pixels {
			s.factors[0][k][i] = float32(result.U.At(i, k) * value)
		}
	}
	parallel.For(s.window.options.Solver.Threads, 2, func(_, c int) { s.factors[1+c] = [][]float32{s.median(1 + c)} })
}

// median gives a chroma plane for the background, which a grey matrix does not have.
func (s *Split) median(channel int) []float32 {
	var planes [][]float32
	for count, i := min(colourFrames, len(s.poses)), 0; i < count; i++ {
		planes = append(planes, s.aligned((2*i+1)*len(s.poses)/(2*count), channel))
	}
	median, seen := make([]float32, len(planes[0])), make([]float32, 0, len(planes))
	for i := range median {
		seen = seen[:0]
		for _, plane := range planes {
			if !math.IsNaN(float64(plane[i])) {
				seen = append(seen, plane[i])
			}
		}
		if slices.Sort(seen); len(seen) > 0 {
			median[i] = seen[len(seen)/2]
		}
	}
	return median
}

// light is column j of L.
func (s *Split) light(j int) background.Light {
	luma := make([]float32, len(s.factors[0]))
	for k := range s.result.Rank() {
		luma[k] = float32(s.result.V.At(j, k))
	}
	return background.NewLight(s.factors, [3][]float32{luma, {1}, {1}})
}

// Frame gives one frame's background, and its pose. It sets sparse to that
// frame's S, in the window's coordinates.
func (s *Split) Frame(index int, sparse []float32) (background.Light, align.Pose) {
	j := s.window.frames.Find(index)
	all := s.sparse.RawMatrix()
	for i := range sparse {
		sparse[i] = float32(all.Data[i*all.Stride+j])
	}
	return s.light(j), s.poses[j]
}
