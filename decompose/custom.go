package decompose

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// customMethod is Options.Method when there is a CustomSolver.
const customMethod = "custom"

// Solver is a method of your own, which Options.CustomSolver plugs in.
type Solver interface {
	// Split returns the parts of m, which it must not change. A NaN in m is
	// unobserved. The options have their defaults, as from WithDefaults; a
	// solver heeds those that it has a use for.
	Split(ctx context.Context, m mat.Matrix, options Options) (Parts, error)
}

// Parts is what a Solver finds. Both matrices have the shape of M.
type Parts struct {
	// L must be finite, also where M is unobserved.
	L *mat.Dense
	// S is ignored where M is unobserved. Nil stands for all of M − L.
	S          *mat.Dense
	Iterations int
}

// runCustom gives a Solver the input checks and the Result of a built-in method.
func runCustom(ctx context.Context, m mat.Matrix, options Options) (*Result, error) {
	if err := newProblem[float32](ctx, m, options).load(m); err != nil {
		return nil, err
	}
	parts, err := options.CustomSolver.Split(ctx, m, options)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, fmt.Errorf("the custom solver stopped: %w", err)
	}
	r, err := parts.result(m, options)
	if err != nil {
		return nil, fmt.Errorf("the custom solver failed: %w", err)
	}
	return r, nil
}

func (p Parts) result(m mat.Matrix, options Options) (*Result, error) {
	rows, cols := m.Dims()
	fits := func(part *mat.Dense) bool { r, c := part.Dims(); return r == rows && c == cols }
	if p.L == nil || !fits(p.L) || p.S != nil && !fits(p.S) {
		return nil, fmt.Errorf("its L and S must be %d x %d, as M is", rows, cols)
	}
	l, s := mat.DenseCopyOf(p.L), mat.NewDense(rows, cols, nil) // the solver may reuse its own
	var left, all float64
	s.Apply(func(i, j int, _ float64) float64 {
		x := m.At(i, j)
		if math.IsNaN(x) {
			return 0
		}
		outlier := x - l.At(i, j)
		if p.S != nil {
			outlier = p.S.At(i, j)
		}
		left, all = math.Hypot(left, x-l.At(i, j)-outlier), math.Hypot(all, x)
		return outlier
	}, s)
	if !isFinite(l.RawMatrix().Data) || !isFinite(s.RawMatrix().Data) {
		return nil, errors.New("its L or S has an entry that is NaN or infinite")
	}
	r := &Result{
		Iterations: p.Iterations, Residual: left / max(all, math.SmallestNonzeroFloat64), Stop: Stalled,
		l: func() *mat.Dense { return mat.DenseCopyOf(l) }, s: func() *mat.Dense { return mat.DenseCopyOf(s) },
	}
	if r.Residual <= options.Tol {
		r.Stop = Converged
	} else if r.Iterations >= options.MaxIter {
		r.Stop = IterationLimit
	}
	return r, r.factorise(l)
}

// factorise sets U, Values and V to the SVD of l.
func (r *Result) factorise(l *mat.Dense) error {
	var svd mat.SVD
	if !svd.Factorize(l, mat.SVDThin) {
		return errDiverged
	}
	r.U, r.V = &mat.Dense{}, &mat.Dense{}
	// Smaller values are rounding, if the solver works in float32.
	if rank := svd.Rank(epsilon[float32]()); rank > 0 {
		var u, v mat.Dense
		svd.UTo(&u)
		svd.VTo(&v)
		rows, cols := l.Dims()
		r.U.CloneFrom(u.Slice(0, rows, 0, rank))
		r.V.CloneFrom(v.Slice(0, cols, 0, rank))
		r.Values = svd.Values(nil)[:rank]
	}
	return nil
}
