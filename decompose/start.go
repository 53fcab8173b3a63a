package decompose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// probe is how many singular values are followed beyond those in use.
const probe = 8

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
	for range 2 {
		p.factor(l, min(6, p.cols), p.hardStep(limit))
	}
	if p.err == nil && p.svd.values[0] > 0 {
		p.fitRankOne(l, p.svd.right[0], limit)
	}
	known := p.svd.right
	var squares float64
	for range 2 {
		squares = p.factor(l, min(2, p.cols), func(_ *worker[T], t int, l []T) float64 { return subtractFrom(l, flat(p.m[t])) })
	}
	p.spread = min(max(p.svd.values[0], math.Sqrt(squares/float64(p.cols))), 100*p.size)
	p.svd.right = known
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
	for a := range rows {
		i := (a*p.rows + p.random.IntN(p.rows)) / len(rows)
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
// observed entries up to limit.
func (p *problem[T]) fitRankOne(l *lowRank[T], v []float64, limit float64) {
	l.left = p.newPanel(1)
	for range 3 {
		sums := p.pass(2*p.cols+1, func(w *worker[T], t int) {
			u, weight := l.left[t][0], w.rows[0]
			clear(u)
			clear(weight)
			for j, column := range p.m[t] {
				addRowFit(u, weight, column, T(v[j]), T(limit))
			}
			// The floor keeps a row that is seen only where v is near 0 from blowing up.
			w.sums[2*p.cols] += divide(u, weight, T(0.1/float64(p.cols)))
			for j, column := range p.m[t] {
				product, squares := columnFit(u, column, T(limit))
				w.sums[j] += product
				w.sums[p.cols+j] += squares
			}
		})
		v = sums[:p.cols]
		squares := sums[2*p.cols]
		for j := range v {
			v[j] /= max(sums[p.cols+j], 1e-3*squares, math.SmallestNonzeroFloat64)
		}
		length := floats.Norm(v, 2)
		if length == 0 {
			l.values = nil
			return
		}
		floats.Scale(1/length, v)
		l.values, l.right = []float64{length}, [][]float64{v}
		p.normalize(l, math.Sqrt(squares))
	}
}

// normalize moves the length of the left vector of a rank-one l into its value.
func (p *problem[T]) normalize(l *lowRank[T], length float64) {
	l.values[0] *= length
	p.pass(0, func(w *worker[T], t int) {
		copy(w.rows[0], l.left[t][0])
		vec.Combine(l.left[t], w.rows[:1], []T{T(1 / length)}, 0, p.height)
	})
}
