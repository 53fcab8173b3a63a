package pipeline

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
)

// allLowRank takes all that is observed for L, whatever rank it is asked for.
type allLowRank struct{ err error }

func (s allLowRank) Split(_ context.Context, m mat.Matrix, _ decompose.Options) (decompose.Parts, error) {
	var l mat.Dense
	l.Apply(func(_, _ int, x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return x
	}, m)
	return decompose.Parts{L: &l}, s.err
}

func TestACustomSolverSplitsTheWindows(t *testing.T) {
	input := clip(t)
	options := Options{Dir: t.TempDir(), MasksOnly: true, Solver: decompose.Options{CustomSolver: allLowRank{}}}
	if got := mustRun(t, options, input).Settings.Method; got != "custom" {
		t.Errorf("the method is %q", got)
	}
	broken := errors.New("out of order")
	options.Dir, options.Solver.CustomSolver = t.TempDir(), allLowRank{broken}
	if _, err := Run(t.Context(), input, options); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}
