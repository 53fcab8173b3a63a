package decompose_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/tools/planted"
)

// answer is a solver that knows its result beforehand.
type answer struct {
	decompose.Parts
	err error
}

func (a answer) Split(context.Context, mat.Matrix, decompose.Options) (decompose.Parts, error) {
	return a.Parts, a.err
}

func TestACustomSolverGetsAWholeResult(t *testing.T) {
	m, l := planted.Matrix{Rows: 30, Cols: 50, Rank: 3, Outliers: 0.05, Missing: 0.1, Size: 10}.Build()
	zero := mat.NewDense(30, 50, nil)
	for _, c := range []struct {
		decompose.Parts
		rank int
		stop decompose.StopReason
	}{
		{decompose.Parts{L: l}, 3, decompose.Converged},
		{decompose.Parts{L: zero}, 0, decompose.Converged},
		{decompose.Parts{L: l, S: zero}, 3, decompose.Stalled},
		{decompose.Parts{L: l, S: l, Iterations: 7}, 3, decompose.IterationLimit},
	} {
		options := decompose.Options{CustomSolver: answer{Parts: c.Parts}, MaxIter: 7}.WithDefaults()
		r := solve(t, m, options)
		if r.Rank() != c.rank || r.Stop != c.stop || !mat.Equal(r.L(), c.L) {
			t.Errorf("rank %d, %v; want rank %d, %v", r.Rank(), r.Stop, c.rank, c.stop)
		}
		checkPromises(t, m, options, r)
	}
}

func TestACustomSolversFaultsAreNamed(t *testing.T) {
	m := mat.NewDense(1, 2, []float64{1, math.NaN()})
	for want, options := range map[string]decompose.Options{
		"must be 1 x 2":   {CustomSolver: answer{}},
		"as M is":         {CustomSolver: answer{Parts: decompose.Parts{L: m, S: mat.NewDense(2, 1, nil)}}},
		"NaN or infinite": {CustomSolver: answer{Parts: decompose.Parts{L: m}}},
		"out of order":    {CustomSolver: answer{err: errors.New("out of order")}},
		"no method":       {CustomSolver: rowMedian{}, Method: "pcp"},
		"no penalty":      {CustomSolver: rowMedian{}, Penalty: "mcp"},
	} {
		if _, err := decompose.Solve(t.Context(), m, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
