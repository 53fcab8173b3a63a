package decompose

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// singleTol is the tightest tolerance that float32 arithmetic meets with room to spare.
const singleTol = 1e-4

// Solve splits m, which it does not change, into a low-rank L and a sparse S.
// A NaN in m is an unobserved entry: L fills it and S is 0 there. A row or
// column with no observed entry is 0 in L.
//
// It fails for an invalid option, an empty matrix or an infinite entry, and
// with ctx's error once ctx is done. Running out of iterations is not an
// error: see Result.Stop.
func Solve(ctx context.Context, m mat.Matrix, options Options) (*Result, error) {
	if err := options.ValidateFor(m.Dims()); err != nil {
		return nil, err
	}
	options = options.WithDefaults()
	if options.CustomSolver != nil {
		return runCustom(ctx, m, options)
	}
	method, _ := findMethod(options.Method)
	if options.Tol >= singleTol {
		return run(ctx, m, options, method.single)
	}
	return run(ctx, m, options, method.double)
}

func run[T vec.Float](ctx context.Context, m mat.Matrix, options Options, solve solver[T]) (result *Result, err error) {
	p := newProblem[T](ctx, m, options)
	if err := p.load(m); err != nil {
		return nil, err
	}
	switch {
	case p.Method == defaultMethod:
		p.balance(penaltyHeadroom)
	case p.Penalty == "" && p.CustomPenalty == nil: // scaling would move a penalty's minimum
		p.balance(thresholdHeadroom)
	}
	l := p.start()
	sparse := hardSplit[T](p.norm)
	if p.stop != Converged && p.err == nil {
		sparse = solve(p, l)
	}
	if p.err == nil {
		result = p.result(l, sparse)
	}
	if p.err != nil {
		return nil, fmt.Errorf("%s stopped after %d iterations: %w", p.Method, max(p.iteration, 0), p.err)
	}
	return result, nil
}
