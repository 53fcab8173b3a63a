package decompose

import (
	"errors"
	"fmt"
)

// ErrMemory is the cause when a solve would go past Options.MaxMemory.
var ErrMemory = errors.New("too large for memory")

// checkMemory refuses a solve of a rows x cols matrix whose L has reached rank.
func (o Options) checkMemory(rows, cols, rank int) error {
	if need := o.memory(rows, cols, rank); o.MaxMemory > 0 && need > float64(o.MaxMemory) {
		return fmt.Errorf("%w: solving a %d x %d matrix at rank %d takes about %.3g GB, and there is room for %.3g GB",
			ErrMemory, rows, cols, rank, need/1e9, float64(o.MaxMemory)/1e9)
	}
	return nil
}

// memory estimates the bytes that a solve and then one call of Result.L take.
// It is a float, so that no shape overflows it.
func (o Options) memory(rows, cols, rank int) float64 {
	if o.transposes(rows, cols) {
		rows, cols = cols, rows
	}
	method, _ := findMethod(o.Method)
	entry := 8.0
	if o.Tol >= singleTol {
		entry = 4
	}
	// The singular vectors that are followed: see factor and proxWidth.
	width := rank + max(probe, rank/4)
	if 3*width > cols {
		width = cols
	}
	m, n, k, w := float64(rows), float64(cols), float64(rank), float64(width)
	const (
		factorCopies = 4 // of L's left factor: in the solver's steps, and again in Result's
		rowExtras    = 8 // float64s a row, such as its unit
		svdCopies    = 8 // of the small matrix that is factorised
	)
	solving := entry * m * (float64(method.panels)*n + 2*w + factorCopies*k)
	result := 8 * m * (n + factorCopies*k + rowExtras)
	small := 8 * w * n * float64(svdCopies+tileRuns((rows-1)/tileHeight+1))
	return solving + result + small
}
