// Package regress takes the steps of small robust regressions.
package regress

import (
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// A Solver is the scratch space of one goroutine. Its zero value is ready.
type Solver struct {
	storage  []float32
	weighted [][]float32
	sums     []float64
}

// Step gives the damped, weighted least-squares change of the unknowns that
// explains the residuals, or nil if there is none. It lasts until the next call.
//
// Each row of slopes is one unknown's effect on the residuals, and damping gives
// what to add to that unknown's term on the diagonal of the normal equations.
func (s *Solver) Step(slopes [][]float32, residuals, weights []float32, damping func(unknown int, diagonal float64) float64) []float64 {
	n, count := len(slopes), len(residuals)
	s.storage, s.weighted = slices.Grow(s.storage[:0], n*count), s.weighted[:0]
	for k, slope := range slopes {
		s.weighted = append(s.weighted, s.storage[k*count:(k+1)*count])
		multiply(s.weighted[k], slope, weights)
	}
	s.sums = append(s.sums[:0], make([]float64, n*n+n)...)
	normal, change := s.sums[:n*n], s.sums[n*n:]
	vec.Dots(normal, s.weighted, slopes, 0, count)
	vec.Dots(change, s.weighted, [][]float32{residuals}, 0, count)
	for k := range n {
		normal[k*n+k] += damping(k, normal[k*n+k])
	}
	// mat.Cholesky also estimates the condition, which costs more than all of this.
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: normal})
	if !ok {
		return nil
	}
	lapack64.Potrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: change})
	return change
}
