package network

import (
	"math"
	"math/rand/v2"
)

// Randomise draws weights that keep each layer's output near its input's size.
func (n *Network) Randomise(random *rand.Rand) {
	for _, s := range n.shapes {
		weights, _ := of(n.Weights, s)
		for i := range weights {
			weights[i] = float32(random.NormFloat64() * math.Sqrt(1.5/float64(s.taps)))
		}
	}
}

// Adam is Kingma and Ba's optimiser, with decoupled weight decay.
type Adam struct {
	mean, square []float64
	steps        float64
}

// Step moves the weights against the gradient.
func (a *Adam) Step(weights []float32, gradient []float64, rate float64) {
	const meanMemory, squareMemory, decay = 0.9, 0.99, 0.02
	if a.mean == nil {
		a.mean, a.square = make([]float64, len(weights)), make([]float64, len(weights))
	}
	a.steps++
	meanShare, squareShare := 1-math.Pow(meanMemory, a.steps), 1-math.Pow(squareMemory, a.steps)
	for i, g := range gradient {
		a.mean[i] += (1 - meanMemory) * (g - a.mean[i])
		a.square[i] += (1 - squareMemory) * (g*g - a.square[i])
		step := a.mean[i] / meanShare / (math.Sqrt(a.square[i]/squareShare) + 1e-9)
		weights[i] -= float32(rate * (step + decay*float64(weights[i])))
	}
}
