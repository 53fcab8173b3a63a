package decompose

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// StopReason says why a solve ended.
type StopReason int

const (
	// Converged means that the residual reached Options.Tol.
	Converged StopReason = iota + 1
	// IterationLimit means that Options.MaxIter came first.
	IterationLimit
	// Stalled means that the estimate stopped improving with the residual above
	// Options.Tol. The methods that leave noise out of S end so on noisy data.
	Stalled
)

func (s StopReason) String() string {
	return [...]string{"running", "converged", "iteration limit", "stalled"}[s]
}

// Result is a decomposition M ≈ L + S, with L = U·diag(Values)·Vᵀ. It keeps
// the solver's copy of M alive, to build S on request.
type Result struct {
	// U and V have orthonormal columns, one for each value. At rank 0 they are empty.
	U, V *mat.Dense
	// Values are L's singular values, largest first.
	Values     []float64
	Iterations int
	// Residual is ‖M − L − S‖/‖M‖ over the observed entries.
	Residual float64
	Stop     StopReason

	l, s func() *mat.Dense
}

// Rank is the rank of L.
func (r *Result) Rank() int { return len(r.Values) }

// Converged reports whether the residual reached the tolerance.
func (r *Result) Converged() bool { return r.Stop == Converged }

// L builds the low-rank part, which also fills the unobserved entries.
func (r *Result) L() *mat.Dense { return r.l() }

// S builds the sparse part, which is 0 at the unobserved entries.
func (r *Result) S() *mat.Dense { return r.s() }

// A split turns tile t of M − L, which is 0 where M is unobserved, into S.
type split[T vec.Float] func(w *worker[T], t int, residual []T)

// hardSplit takes the residuals beyond a threshold as they are.
func hardSplit[T vec.Float](threshold float64) split[T] {
	return func(_ *worker[T], _ int, residual []T) { shrink(residual, T(threshold), 0) }
}

// softSplit takes what the residuals exceed a threshold by.
func softSplit[T vec.Float](threshold float64) split[T] {
	return func(_ *worker[T], _ int, residual []T) { shrink(residual, T(threshold), T(threshold)) }
}

func (p *problem[T]) result(l *lowRank[T], sparse split[T]) *Result {
	p.compress(l)
	r := &Result{Iterations: max(p.iteration, 0), Residual: p.residual, Stop: p.stop}
	r.U, r.Values, r.V = p.factors(l)
	if p.units.scaled() {
		r.Residual = p.unscaledResidual(l, sparse) / p.givenNorm
		if r.Rank() > 0 && !p.units.restore(r) {
			p.err = errDiverged
		}
	}
	if p.transposed {
		r.U, r.V = r.V, r.U
	}
	p.svd, p.spare = partialSVD[T]{}, nil
	r.l = func() *mat.Dense { return p.dense(l, func(*worker[T], int, []T) {}) }
	r.s = func() *mat.Dense {
		return p.dense(l, func(w *worker[T], t int, tile []T) {
			subtractFrom(tile, flat(p.m[t]))
			sparse(w, t, tile)
		})
	}
	return r
}

func (p *problem[T]) factors(l *lowRank[T]) (u *mat.Dense, values []float64, v *mat.Dense) {
	rank := l.rank()
	if rank == 0 {
		return &mat.Dense{}, nil, &mat.Dense{}
	}
	u, v = mat.NewDense(p.rows, rank, nil), mat.NewDense(p.cols, rank, nil)
	p.pass(0, func(_ *worker[T], t int) { p.export(u, l.left[t][:rank], t, 1, false) })
	for k, column := range l.right {
		v.SetCol(k, column)
	}
	return u, floats.ScaleTo(make([]float64, rank), p.unit, l.values), v
}

// dense builds l in the caller's shape and unit, after a change to each tile.
func (p *problem[T]) dense(l *lowRank[T], change split[T]) *mat.Dense {
	rows, cols := p.rows, p.cols
	if p.transposed {
		rows, cols = cols, rows
	}
	dst, build := mat.NewDense(rows, cols, nil), l.builder()
	own := newTiling[T](p.rows, p.cols, p.Threads) // L and S may be called at once
	own.pass(0, func(w *worker[T], t int) {
		build(w.tile, t)
		change(w, t, flat(w.tile))
		if p.units.scaled() {
			p.units.apply(w.tile, t, times)
		}
		p.export(dst, w.tile, t, p.unit, p.transposed)
	})
	return dst
}

// export writes a tile, times scale, to its place in dst or in its transpose.
func (g *tiling[T]) export(dst *mat.Dense, tile [][]T, t int, scale float64, transposed bool) {
	from, to := g.span(t)
	if transposed {
		for j, column := range tile {
			row := dst.RawRowView(j)[from:to]
			for i := range row {
				row[i] = scale * float64(column[i])
			}
		}
		return
	}
	for i := range to - from {
		row := dst.RawRowView(from + i)[:len(tile)]
		for j, column := range tile {
			row[j] = scale * float64(column[i])
		}
	}
}
