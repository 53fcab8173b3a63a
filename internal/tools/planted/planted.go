// Package planted makes matrices whose low-rank part is known, to test solvers on.
package planted

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Matrix describes M = XYᵀ + S, where the columns of X and Y are normal with
// an expected length of 1.
type Matrix struct {
	Rows, Cols, Rank int
	// Outliers and Missing are the shares of the entries that are shifted, and NaN.
	Outliers, Missing float64
	// Size bounds the shifts, which are uniform, in root mean squares of XYᵀ.
	// With 0 they are ±1, as in Candès, Li, Ma and Wright (2011).
	Size float64
	Seed uint64
}

// Build returns M and its low-rank part.
func (c Matrix) Build() (m, l *mat.Dense) {
	random := rand.New(rand.NewPCG(c.Seed, 1))
	factor := func(rows int) *mat.Dense {
		f := mat.NewDense(rows, c.Rank, nil)
		f.Apply(func(int, int, float64) float64 { return random.NormFloat64() / math.Sqrt(float64(rows)) }, f)
		return f
	}
	m, l = &mat.Dense{}, &mat.Dense{}
	l.Mul(factor(c.Rows), factor(c.Cols).T())
	rms := math.Sqrt(float64(c.Rank) / float64(c.Rows*c.Cols))
	m.Apply(func(_, _ int, x float64) float64 {
		switch {
		case random.Float64() < c.Missing:
			return math.NaN()
		case random.Float64() >= c.Outliers:
			return x
		case c.Size == 0:
			return x + float64(2*random.IntN(2)-1)
		}
		return x + c.Size*rms*(2*random.Float64()-1)
	}, l)
	return m, l
}

// Error is ‖got − want‖/‖want‖.
func Error(got, want mat.Matrix) float64 {
	var difference mat.Dense
	difference.Sub(got, want)
	return mat.Norm(&difference, 2) / mat.Norm(want, 2)
}
