package exact

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// The rule: a pixel is foreground if the mean of |S| over the square of pixels
// within reach of it is above threshold. Each entry counts for at most twice
// that, so that a strong object does not mark its surroundings.
const reach, threshold = 2, 20

// sure is the score of a pixel whose mean is twice the threshold.
const sure = 8

// Score applies the rule to a frame's S, so that scores are positive on the
// foreground. DECOLOR finds outliers as patches itself, so its own support counts.
func (w *Window) Score(scores, sparse []float32) {
	if w.options.Solver.Method == "decolor" {
		for i, outlier := range sparse {
			scores[i] = vec.If[float32](outlier != 0, sure, -sure)
		}
		return
	}
	const side = 2*reach + 1
	limit := float32(threshold * math.Sqrt((1-w.options.Sensitivity)/w.options.Sensitivity))
	// The edges are repeated outwards.
	padded := make([][]float32, w.height+2*reach)
	for y := range padded {
		row := sparse[min(max(y-reach, 0), w.height-1)*w.width:][:w.width]
		padded[y] = make([]float32, w.width+2*reach)
		for x := range padded[y] {
			padded[y][x] = min(vec.Abs(row[min(max(x-reach, 0), w.width-1)]), 2*limit)
		}
	}
	var square [side * side][]float32
	var weights [side * side]float32
	for y := range w.height {
		for k := range square {
			square[k], weights[k] = padded[y+k/side][k%side:], sure/(side*side*limit)
		}
		vec.Affine([][]float32{scores[y*w.width:]}, square[:], weights[:], []float32{-sure}, -sure, 0, w.width)
	}
}
