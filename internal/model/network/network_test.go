package network

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomPlanes(random *rand.Rand, count, width, height int) ([]float32, Rows) {
	values := make([]float32, count*width*height)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values, func(dst []float32, pitch, y int) {
		for f := range count {
			copy(dst[f*pitch:], values[(f*height+y)*width:][:width])
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	const features, width, height = 3, 38, 26
	random := rand.New(rand.NewPCG(1, 9))
	n := New(features)
	n.Randomise(random)
	_, rows := randomPlanes(random, features, width, height)
	slope, _ := randomPlanes(random, 1, width, height)
	learner, scores := n.NewLearner(), make([]float32, width*height)
	loss := func() (sum float64) {
		learner.Score(scores, width, width, height, rows, 0, nil)
		for i, score := range scores {
			sum += float64(score * slope[i])
		}
		return sum
	}
	loss()
	gradient := make([]float64, len(n.Weights))
	learner.AddGradient(gradient, rows, slope)

	// Along a layer's own gradient, the loss must rise by the gradient's length.
	for i, s := range n.shapes {
		if s.taps == 0 {
			continue
		}
		part, length := gradient[s.offset:][:s.channels*(s.taps+1)], 0.0
		for _, g := range part {
			length = math.Hypot(length, g)
		}
		move := func(by float64) float64 {
			for k, g := range part {
				n.Weights[s.offset+k] += float32(by * g / length)
			}
			return loss()
		}
		const step = 1e-4
		measured := (move(step) - move(-2*step)) / (2 * step)
		move(step)
		if math.Abs(measured/length-1) > 0.03 {
			t.Errorf("layer %d: the loss rises by %g, but the gradient says %g", i, measured, length)
		}
	}
}

func TestPassKeepsNothingFromTheLastPicture(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	n := New(2)
	n.Randomise(random)
	for _, size := range [][2]int{{1, 1}, {7, 9}, {33, 18}, {64, 47}} {
		width, height := size[0], size[1]
		_, first := randomPlanes(random, 2, 70, 50)
		_, second := randomPlanes(random, 2, width, height)
		fresh, reused := make([]float32, width*height), make([]float32, width*height)
		n.NewPass().Score(fresh, width, width, height, second, 0, nil)
		pass := n.NewPass()
		pass.Score(make([]float32, 70*50), 70, 70, 50, first, 0, nil)
		pass.Score(reused, width, width, height, second, 0, nil)
		for i := range fresh {
			if fresh[i] != reused[i] {
				t.Fatalf("%dx%d: pixel %d scores %g, and %g after another picture", width, height, i, fresh[i], reused[i])
			}
		}
	}
}

func BenchmarkScore(b *testing.B) {
	const features, width, height = 13, 100, 76
	random := rand.New(rand.NewPCG(5, 6))
	n := New(features)
	n.Randomise(random)
	_, rows := randomPlanes(random, features, width, height)
	pass, scores := n.NewPass(), make([]float32, width*height)
	for b.Loop() {
		pass.Score(scores, width, width, height, rows, 0, nil)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(scores)), "ns/pixel")
}
