package decompose_test

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

type planted struct {
	rows, cols, rank  int
	outliers, missing float64
	size              float64
	seed              uint64
}

func (c planted) build() (m, l *mat.Dense) {
	random := rand.New(rand.NewPCG(c.seed, 1))
	factor := func(rows int) *mat.Dense {
		f := mat.NewDense(rows, c.rank, nil)
		f.Apply(func(int, int, float64) float64 { return random.NormFloat64() / math.Sqrt(float64(rows)) }, f)
		return f
	}
	m, l = &mat.Dense{}, &mat.Dense{}
	l.Mul(factor(c.rows), factor(c.cols).T())
	rms := math.Sqrt(float64(c.rank) / float64(c.rows*c.cols))
	m.Apply(func(_, _ int, x float64) float64 {
		if random.Float64() < c.missing {
			return math.NaN()
		}
		if random.Float64() < c.outliers {
			if c.size == 0 {
				return x + float64(2*random.IntN(2)-1)
			}
			return x + c.size*rms*(2*random.Float64()-1)
		}
		return x
	}, l)
	return m, l
}

func relativeError(got, want mat.Matrix) float64 {
	var difference mat.Dense
	difference.Sub(got, want)
	return mat.Norm(&difference, 2) / mat.Norm(want, 2)
}
