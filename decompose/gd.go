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
	p.findRank(l)
	sorter, next := newSorter(p), &lowRank[T]{}
	patience := min(max(p.MaxIter/8, 2), 20)
	for checkpoint := math.Inf(1); ; *l, *next = *next, *l {
		sorter.measureColumns(l)
		squares := p.descend(next, l, sorter)
		switch {
		case p.done(l, squares):
			return sorter.split
		case p.iteration%patience > 0:
		case squares < 0.9*checkpoint:
			checkpoint = squares
		case p.OutlierShare == 0 && sorter.share < 0.35:
			sorter.allow(0.1) // outliers may be what holds it back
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
	rate := p.stableRate(rank)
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
