package decompose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// start returns the estimate that every solver begins with: a rank-one fit to
// the observed entries of ordinary size. The papers begin at zero, and spend
// their first iterations on what is by far the largest component of a video,
// and many more on filling its holes.
func (p *problem[T]) start() *lowRank[T] {
	l := &lowRank[T]{}
	if p.norm == 0 {
		p.stop = Converged
		return l
	}
	limit := p.ordinaryLimit()
	p.ordinary, p.size = limit, p.norm
	if limit > 0 {
		p.size = min(p.norm, limit*math.Sqrt(p.observed))
	}
	p.goal = p.Tol * min(p.size, p.givenNorm/p.units.largest())
	for range 2 {
		p.factor(l, min(6, p.cols), p.hardStep(limit))
	}
	if p.err != nil {
		return l
	}
	known := p.svd
	l = p.fitRankOne(known.right[0], T(limit))
	var squares float64
	for range 2 {
		squares = p.factor(l, min(2, p.cols), func(_ *worker[T], t int, l []T) float64 { return subtractFrom(l, flat(p.m[t])) })
	}
	p.spread = max(p.svd.values[0], math.Sqrt(squares/float64(p.cols)))
	p.svd.values, p.svd.right = known.values, known.right
	if p.residual = math.Sqrt(squares) / p.norm; p.residual <= min(p.Tol, 100*epsilon[T]()) {
		p.stop = Converged
	}
	return l
}

// ordinaryLimit is the magnitude past which an entry is left out of the start.
// It allows for rows or columns that are larger than the rest throughout.
func (p *problem[T]) ordinaryLimit() float64 {
	const side = 24
	rows, cols := make([][]float64, min(side, p.rows)), make([][]float64, min(side, p.cols))
	for a, i := range spaced(p.random, side, p.rows) {
		for b := range cols {
			if x := float64(p.m[i/p.height][b*p.cols/len(cols)][i%p.height]); !math.IsNaN(x) {
				rows[a], cols[b] = append(rows[a], math.Abs(x)), append(cols[b], math.Abs(x))
			}
		}
	}
	limit := 8 * median(slices.Concat(rows...))
	for _, line := range slices.Concat(rows, cols) {
		if len(line) >= side/2 {
			limit = max(limit, 3*median(line))
		}
	}
	return limit
}

func median(s []float64) float64 {
	if len(s) == 0 {
		return 0
	}
	slices.Sort(s)
	return s[len(s)/2]
}

// fitRankOne alternates least squares for u and v in M ≈ u·vᵀ, over the
// observed entries up to limit, until v settles.
func (p *problem[T]) fitRankOne(v []float64, limit T) *lowRank[T] {
	left := p.newPanel(1)
	for range 12 {
		next := p.fitRowsThenColumns(left, v, limit)
		if floats.Norm(next, 2) == 0 {
			return &lowRank[T]{}
		}
		settled := floats.Distance(next, v, 2) < 1e-3
		if v = next; settled {
			break
		}
	}
	l := &lowRank[T]{left, []float64{1}, [][]float64{v}}
	p.compress(l)
	return l
}

// fitRowsThenColumns fits u to v, and returns the v that fits that u.
func (p *problem[T]) fitRowsThenColumns(left panel[T], v []float64, limit T) []float64 {
	// The floors keep a row that is seen only where v is near 0 from blowing up, and a column likewise.
	floor := T(0.1 * floats.Dot(v, v) / float64(p.cols))
	sums := p.pass(2*p.cols+1, func(w *worker[T], t int) {
		u, weight := left[t][0], w.rows[0]
		clear(u)
		clear(weight)
		for j, column := range p.m[t] {
			addRowFit(u, weight, column, T(v[j]), limit)
		}
		w.sums[2*p.cols] += divide(u, weight, floor)
		for j, column := range p.m[t] {
			product, squares := columnFit(u, column, limit)
			w.sums[j] += product
			w.sums[p.cols+j] += squares
		}
	})
	next := sums[:p.cols]
	for j := range next {
		next[j] /= max(sums[p.cols+j], 1e-3*sums[2*p.cols], math.SmallestNonzeroFloat64)
	}
	return next
}
