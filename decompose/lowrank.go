package decompose

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// lowRank is the matrix Σₖ values[k]·leftₖ·rightₖᵀ. It is never stored whole:
// a pass rebuilds each tile of it while that tile is in cache.
type lowRank[T vec.Float] struct {
	left   panel[T] // may have spare columns
	values []float64
	right  [][]float64
}

func (l *lowRank[T]) rank() int { return len(l.values) }

// builder returns a function that writes tile t of l to dst.
func (l *lowRank[T]) builder() func(dst [][]T, t int) {
	rank := l.rank()
	if rank == 0 {
		return func(dst [][]T, _ int) { clear(flat(dst)) }
	}
	weights := make([]T, len(l.right[0])*rank)
	for k, value := range l.values {
		for j, x := range l.right[k] {
			weights[j*rank+k] = T(value * x)
		}
	}
	return func(dst [][]T, t int) { vec.Combine(dst, l.left[t][:rank], weights, 0, len(dst[0])) }
}

// blend returns x·a + y·b, which shares the storage of a and b.
func (p *problem[T]) blend(x float64, a *lowRank[T], y float64, b *lowRank[T]) *lowRank[T] {
	sum := &lowRank[T]{left: make(panel[T], p.tiles)}
	add := func(weight float64, term *lowRank[T]) {
		for k, value := range term.values {
			sum.values, sum.right = append(sum.values, weight*value), append(sum.right, term.right[k])
			for t, tile := range term.left {
				sum.left[t] = append(sum.left[t], tile[k])
			}
		}
	}
	add(x, a)
	add(y, b)
	return sum
}

// A step is a solver's work on tile t. It is given that tile of L, which it may
// overwrite, and returns its part of a sum: most often of ‖M − L − S‖².
type step[T vec.Float] func(w *worker[T], t int, l []T) float64

// sweep applies a step to every tile of l, and returns the sum.
func (p *problem[T]) sweep(l *lowRank[T], apply step[T]) float64 {
	build := l.builder()
	return p.pass(1, func(w *worker[T], t int) {
		build(w.tile, t)
		w.sums[0] += apply(w, t, flat(w.tile))
	})[0]
}

// hardStep turns L into M − S, where S is the entries of M − L beyond the
// threshold. Those and the unobserved entries keep L's value.
func (p *problem[T]) hardStep(threshold float64) step[T] {
	return func(_ *worker[T], t int, l []T) float64 { return addInliers(l, flat(p.m[t]), T(threshold), 1) }
}

// packed lays vectors end to end, as vec.Combine takes its weights.
func packed[T vec.Float](vectors [][]float64) []T {
	return collect(slices.Concat(vectors...), func(x float64) T { return T(x) })
}

// combine returns the vectors Σₖ weights[i][k]·src[k].
func combine(weights, src [][]float64) [][]float64 {
	dst := grid[float64](len(weights), len(src[0]))
	vec.Combine(dst, src, slices.Concat(weights...), 0, len(src[0]))
	return dst
}

// compress rewrites l as its own SVD, without the components that are rounding error.
func (p *problem[T]) compress(l *lowRank[T]) {
	rank := l.rank()
	if rank == 0 {
		return
	}
	gram := unpackGram(p.pass(rank*rank, func(w *worker[T], t int) { addGram(w.sums, l.left[t][:rank]) }), rank)
	weighted := grid[float64](rank, rank)
	for k, row := range weighted {
		floats.MulTo(row, gram[k], l.values)
	}
	p.project(gram, combine(weighted, l.right[:rank]))
	values := above(p.svd.values, 1000*epsilon[float64]()*p.svd.values[0])
	image := p.svd.image
	p.svd.image, l.left = l.left, p.spare
	p.keep(l, values)
	p.svd.image, p.spare = image, p.svd.image
}
