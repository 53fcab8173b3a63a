package decompose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// partialSVD is the leading singular triples of the matrix A that a step made
// last. The left vectors are implied: the k-th is image·mix[k].
type partialSVD[T vec.Float] struct {
	values []float64
	right  [][]float64
	mix    [][]float64
	image  panel[T]
	whole  bool // image has room for all of A
}

// factor applies a step to l, and leaves in p.svd at least width singular
// triples of the matrix A that the step makes. It returns the step's sum.
//
// A is never decomposed itself. For a small width the same pass does one round
// of subspace iteration from the last right vectors, which sharpens as the
// solver converges. For a large one it gathers AᵀA.
func (p *problem[T]) factor(l *lowRank[T], width int, apply step[T]) float64 {
	if 3*width > p.cols {
		return p.factorWhole(l, apply)
	}
	basis := packed[T](p.basis(width))
	p.svd.image = p.widen(p.svd.image, width)
	return p.factorWithin(p.svd.image, width, l, func(w *worker[T], t int, l []T) float64 {
		sum := apply(w, t, l)
		vec.Combine(p.svd.image[t][:width], w.tile, basis, 0, p.height)
		return sum
	})
}

// factorWithin is factor for the projection of A on the first width columns of span.
func (p *problem[T]) factorWithin(span panel[T], width int, l *lowRank[T], apply step[T]) float64 {
	build, split := l.builder(), 1+width*width
	sums := p.pass(split+width*p.cols, func(w *worker[T], t int) {
		build(w.tile, t)
		w.sums[0] += apply(w, t, flat(w.tile))
		addGram(w.sums[1:split], span[t][:width])
		vec.Dots(w.sums[split:], span[t][:width], w.tile, 0, p.height)
	})
	p.svd.image = span
	p.project(unpackGram(sums[1:], width), cut(sums[split:], width, p.cols))
	return sums[0]
}

// basis is the last right vectors, topped up with random ones at right angles to them.
func (p *problem[T]) basis(width int) [][]float64 {
	known := slices.Clone(p.svd.right[:min(width, len(above(p.svd.values, 0)))])
	fresh := grid[float64](width-len(known), p.cols)
	for _, v := range fresh {
		for j := range v {
			v[j] = p.random.NormFloat64()
		}
		for _, u := range known {
			floats.AddScaled(v, -floats.Dot(u, v), u)
		}
	}
	return append(known, fresh...)
}

// project finds the SVD of A's projection on the columns of a matrix B, from BᵀB and BᵀA.
func (p *problem[T]) project(gram, products [][]float64) {
	orthonormal := orthonormalize(gram, 100*epsilon[T]())
	core := combine(orthonormal, products)
	var svd mat.SVD
	if !isFinite(flat(core)) || !svd.Factorize(mat.NewDense(len(core), p.cols, flat(core)), mat.SVDThin) {
		p.err = errDiverged
		return
	}
	var u, v mat.Dense
	svd.UTo(&u)
	svd.VTo(&v)
	p.svd.values, p.svd.right, p.svd.mix = svd.Values(nil), columnsOf(&v), combine(columnsOf(&u), orthonormal)
}

func (p *problem[T]) factorWhole(l *lowRank[T], apply step[T]) float64 {
	if !p.svd.whole {
		p.svd.image, p.svd.whole = p.newPanel(p.cols), true
	}
	build, n := l.builder(), p.cols
	sums := p.pass(1+n*n, func(w *worker[T], t int) {
		a := p.svd.image[t]
		build(a, t)
		w.sums[0] += apply(w, t, flat(a))
		addGram(w.sums[1:], a)
	})
	var eigen mat.EigenSym
	if !isFinite(sums) || !eigen.Factorize(mat.NewSymDense(n, slices.Concat(unpackGram(sums[1:], n)...)), true) {
		p.err = errDiverged
		return sums[0]
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	squares := eigen.RawValues()
	slices.Reverse(squares)
	p.svd.values, p.svd.right, p.svd.mix = make([]float64, n), columnsOf(&vectors), grid[float64](n, n)
	slices.Reverse(p.svd.right)
	for k, square := range squares {
		if square > 4*epsilon[float64]()*squares[0] {
			p.svd.values[k] = math.Sqrt(square)
			floats.ScaleTo(p.svd.mix[k], 1/p.svd.values[k], p.svd.right[k])
		}
	}
	return sums[0]
}

// keep sets l to the leading singular vectors of p.svd, with the given values.
func (p *problem[T]) keep(l *lowRank[T], values []float64) {
	if p.err != nil {
		return
	}
	rank := len(above(values, 0))
	l.values, l.right = slices.Clone(values[:rank]), p.svd.right[:rank]
	if rank == 0 {
		return
	}
	l.left = p.widen(l.left, rank)
	mix, width := packed[T](p.svd.mix[:rank]), len(p.svd.mix[0])
	p.pass(0, func(_ *worker[T], t int) {
		vec.Combine(l.left[t][:rank], p.svd.image[t][:width], mix, 0, p.height)
	})
}

// above cuts falling values off where they reach the floor.
func above(values []float64, floor float64) []float64 {
	for len(values) > 0 && values[len(values)-1] <= floor {
		values = values[:len(values)-1]
	}
	return values
}

func columnsOf(a *mat.Dense) [][]float64 {
	rows, cols := a.Dims()
	columns := grid[float64](cols, rows)
	for j, column := range columns {
		mat.Col(column, j, a)
	}
	return columns
}

func isFinite(s []float64) bool {
	sum := floats.Sum(s)
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// epsilon is the spacing of T's values at 1.
func epsilon[T vec.Float]() float64 {
	if _, single := any(T(0)).(float32); single {
		return 0x1p-23
	}
	return 0x1p-52
}
