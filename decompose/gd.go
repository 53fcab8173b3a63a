package decompose

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// gradientDescent is RPCA-GD (Yi, Park, Chen and Caramanis, 2016). It descends
// on ½‖E‖², where E = M − UVᵀ − S and S is the sorting threshold of M − UVᵀ:
//
//	U ← Π(U + ηEV(VᵀV)⁻¹)
//	V ← Π(V + ηEᵀU(UᵀU)⁻¹)
//
// Π shortens the rows that would make L coherent. The inverses (Tong, Ma and
// Chi, 2021) take the place of the paper's balancing term, under which the
// steps needed grow with σ₁/σᵣ, a ratio that is huge on video.
func gradientDescent[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	sorter := newSorter(p)
	next := &lowRank[T]{}
	for previous := math.Inf(1); ; {
		sorter.measureColumns(l)
		squares := p.descend(next, l, sorter)
		if p.done(l, squares) {
			return sorter.split
		}
		switch gain := 1 - math.Sqrt(squares/previous); {
		case l.rank() > 0 && gain > 0.03:
			*l, *next, previous = *next, *l, squares
		case p.raiseRank(l, sorter, math.Sqrt(squares)):
			previous = math.Inf(1)
		case l.rank() > 0 && gain > 0.002:
			*l, *next, previous = *next, *l, squares
		default:
			p.stop = Stalled
			return sorter.split
		}
	}
}

// descend sets next to one step from l, and returns ‖E‖² at l. Both are held as
// an SVD, so the inverses are diagonal.
func (p *problem[T]) descend(next, l *lowRank[T], sorter *sorter[T]) float64 {
	rank := l.rank()
	if rank == 0 {
		return p.sweep(l, sorter.inliers)
	}
	rate := 1 / math.Sqrt(p.share())
	// The new U is a combination of the columns of E and of the old U.
	forU := grid[float64](rank, p.cols+rank)
	for k, weights := range forU {
		floats.ScaleTo(weights[:p.cols], rate/l.values[k], l.right[k])
		weights[p.cols+k] = 1
	}
	build, weights := l.builder(), packed[T](forU)
	next.left = p.widen(next.left, rank)
	sums := p.pass(1+rank*p.cols, func(w *worker[T], t int) {
		build(w.tile, t)
		w.sums[0] += sorter.inliers(w, t, flat(w.tile))
		u := l.left[t][:rank]
		vec.Dots(w.sums[1:], u, w.tile, 0, p.height)
		vec.Combine(next.left[t][:rank], append(w.tile[:p.cols:p.cols], u...), weights, 0, p.height)
		shortenRows(next.left[t][:rank], w.rows[0], coherenceLimit(rank, p.rows))
	})
	next.values, next.right = l.values, cut(sums[1:], rank, p.cols)
	for k, v := range next.right {
		floats.AddScaledTo(v, l.right[k], rate/l.values[k], v)
	}
	shortenRows(next.right, make([]float64, p.cols), coherenceLimit(rank, p.cols))
	p.compress(next)
	return sums[0]
}

// coherenceLimit is the squared length allowed to a row of an orthonormal factor.
func coherenceLimit(rank, rows int) float64 { return (5*float64(rank) + 30) / float64(rows) }

// shortenRows is the incoherence projection: it scales down the rows whose squared length passes limit.
func shortenRows[T vec.Float](columns [][]T, squares []T, limit float64) {
	clear(squares)
	for _, column := range columns {
		addSquares(squares, column)
	}
	for _, column := range columns {
		shorten(column, squares, T(limit))
	}
}

// raiseRank restarts from the SVD of M − S at a higher rank, as the paper
// starts, if the inliers hold components that stand out from the rest.
func (p *problem[T]) raiseRank(l *lowRank[T], sorter *sorter[T], inliers float64) bool {
	rank := l.rank()
	if rank >= p.searchLimit() {
		return false
	}
	cleaned := func(w *worker[T], t int, l []T) float64 {
		copy(flat(sorter.spare(w)), l)
		sorter.inliers(w, t, l)
		add(l, flat(sorter.spare(w)))
		return 0
	}
	for width := p.searchWidth(rank); p.err == nil; width = p.searchWidth(2 * width) {
		for range 2 {
			p.factor(l, width, cleaned)
		}
		end, found := p.nextGroup(rank)
		switch widest := width == p.searchWidth(p.searchLimit()); {
		case p.err != nil:
		case (found || widest) && floats.Norm(p.svd.values[rank:end], 2) > 0.4*inliers:
			p.keep(l, p.svd.values[:end])
			return l.rank() > rank
		case widest && p.Rank > 0:
			p.keep(l, p.svd.values[:p.Rank])
			return l.rank() > rank
		case widest:
			return false
		}
	}
	return false
}
