package regress

import (
	"math"
	"math/rand/v2"
	"testing"
)

func undamped(int, float64) float64 { return 0 }

func TestStepFindsAPlantedChangeDespiteUnweightedOutliers(t *testing.T) {
	const count = 301
	random, planted := rand.New(rand.NewPCG(1, 2)), []float64{2, -0.5, 7, 0.1}
	var solver Solver
	for unknowns := len(planted); unknowns > 0; unknowns-- {
		slopes, residuals, weights := make([][]float32, unknowns), make([]float32, count), make([]float32, count)
		for i := range count {
			for k := range slopes {
				slopes[k] = append(slopes[k], float32(random.NormFloat64()))
				residuals[i] += slopes[k][i] * float32(planted[k])
			}
			if weights[i] = random.Float32(); i%5 == 0 {
				residuals[i], weights[i] = 1000, 0
			}
		}
		change := solver.Step(slopes, residuals, weights, undamped)
		for k := range unknowns {
			if math.Abs(change[k]-planted[k]) > 1e-4 {
				t.Errorf("found %v, want %v", change, planted[:unknowns])
			}
		}
	}
}

func TestStepWithoutWeightIsNil(t *testing.T) {
	if change := new(Solver).Step([][]float32{{1, 2}}, []float32{3, 4}, []float32{0, 0}, undamped); change != nil {
		t.Errorf("found %v", change)
	}
}
