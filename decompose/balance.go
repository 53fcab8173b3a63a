package decompose

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// A row or column in a larger unit passes for outliers throughout: it is beyond
// the one threshold, and cheaper in S than under a penalty. Scaling lines
// changes neither L's rank nor where S is 0, so the default method and those
// without a penalty solve for a balanced M.

const (
	// lineSample is how many entries a line's typical size is judged by, and
	// fewestEntries how many it takes to outvote the outliers.
	lineSample, fewestEntries = 64, 8
	// imbalance is how far a line may outsize the smaller ones before any is scaled.
	imbalance = 4
	// A headroom is how far above the noise, as Tol gives it, rows stay when they
	// are scaled down. One threshold suits only even noise, so it needs much.
	thresholdHeadroom, penaltyHeadroom = 1000, 10
)

// units holds what the rows and the columns of M were divided by. Nil means 1.
type units[T vec.Float] struct{ rows, cols []T }

func (u units[T]) scaled() bool { return u.rows != nil || u.cols != nil }

// balance scales down the outsized columns of the caller's matrix, then its rows.
func (p *problem[T]) balance(headroom float64) {
	random := rand.New(rand.NewPCG(p.Seed, 1))
	for side, ofRows := range []bool{p.transposed, !p.transposed} {
		// Rows are often pixels or samples under one level of noise, which would
		// swamp the others if the small ones were given an equal say.
		noise := float64(side) * headroom * p.Tol
		var step units[T]
		if ofRows {
			step.rows = divisors(p.rowSizes(random), noise)
			p.units.rows = step.rows
		} else {
			step.cols = divisors(p.columnSizes(random), noise)
			p.units.cols = step.cols
		}
		if step.scaled() {
			p.norm = math.Sqrt(p.pass(1, func(w *worker[T], t int) {
				step.apply(p.m[t], t, func(x, unit T) T { return x / unit })
				squares, _ := census(flat(p.m[t]))
				w.sums[0] += squares
			})[0])
		}
	}
}

// apply combines each entry of tile t with its unit.
func (u units[T]) apply(tile [][]T, t int, combine func(x, unit T) T) {
	for j, column := range tile {
		for i, x := range column {
			if u.rows != nil {
				x = combine(x, u.rows[t*len(column)+i])
			}
			if u.cols != nil {
				x = combine(x, u.cols[j])
			}
			column[i] = x
		}
	}
}

func times[T vec.Float](x, unit T) T { return x * unit }

// largest bounds the factor by which any entry was scaled down.
func (u units[T]) largest() float64 {
	return float64(slices.Max(append([]T{1}, u.rows...))) * float64(slices.Max(append([]T{1}, u.cols...)))
}

// divisors returns the powers of two that bring lines of the given sizes down
// to the smaller ones among them, but not below a share of their root mean
// square. It returns nil if they are near enough.
func divisors[T vec.Float](sizes []T, share float64) []T {
	var sample []float64
	for i := 0; i < len(sizes); i += len(sizes)/512*2 + 1 {
		if sizes[i] > 0 {
			sample = append(sample, float64(sizes[i]))
		}
	}
	if len(sample) == 0 {
		return nil
	}
	slices.Sort(sample)
	target := max(sample[len(sample)/4], share*floats.Norm(sample, 2)/math.Sqrt(float64(len(sample))))
	if magnitude(sizes) <= imbalance*target {
		return nil
	}
	return collect(sizes, func(size T) T {
		_, exponent := math.Frexp(float64(size) / target)
		return T(math.Ldexp(1, max(exponent-1, 0)))
	})
}

// spaced picks an index at random from each of up to count equal parts of [0, n).
func spaced(random *rand.Rand, count, n int) []int {
	picked := make([]int, min(count, n))
	for k := range picked {
		picked[k] = (k*n + random.IntN(n)) / len(picked)
	}
	return picked
}

// rowSizes includes the padding, as 0.
func (p *problem[T]) rowSizes(random *rand.Rand) []T {
	sizes, picked := grid[T](p.tiles, p.height), spaced(random, lineSample, p.cols)
	p.pass(0, func(w *worker[T], t int) {
		typicalSizes(sizes[t], collect(picked, func(j int) []T { return p.m[t][j] }), w.rows)
	})
	return flat(sizes)
}

func (p *problem[T]) columnSizes(random *rand.Rand) []T {
	sizes := make([]T, p.cols)
	typicalSizes(sizes, collect(spaced(random, lineSample, p.rows), func(i int) []T {
		return collect(p.m[i/p.height], func(column []T) T { return column[i%p.height] })
	}), grid[T](2, p.cols))
	return sizes
}

// typicalSizes sets sizes[i], which is 0, to a magnitude that 60% of the samples' i-th
// entries exceed, zeros aside, or to 0 if they are too few.
func typicalSizes[T vec.Float](sizes []T, samples, scratch [][]T) {
	quota, count := scratch[0], scratch[1]
	clear(quota)
	for _, sample := range samples {
		tally(quota, sizes, sample)
	}
	for i := range sizes {
		sizes[i], quota[i] = vec.If[T](quota[i] >= fewestEntries, 0x1p-60, 0), 0.6*quota[i]
	}
	findLevels(sizes, count, quota, samples, []float64{0x1p32, 0x1p16, 0x1p8, 0x1p4, 4, 2, math.Sqrt2})
}

// restore turns the SVD of a balanced L into that of L in the caller's units.
// The units may span many digits, which a Gram matrix would lose.
func (u units[T]) restore(r *Result) bool {
	scaleRows := func(m *mat.Dense, by []T) {
		for i, unit := range by[:min(len(by), m.RawMatrix().Rows)] {
			floats.Scale(float64(unit), m.RawRowView(i))
		}
	}
	scaleRows(r.U, u.rows)
	scaleRows(r.V, u.cols)
	// Each turn makes one factor orthonormal, and leaves the rest with the other.
	for range 2 {
		var svd mat.SVD
		var weighted, turn mat.Dense
		weighted.Mul(r.U, mat.NewDiagDense(r.Rank(), r.Values))
		if !svd.Factorize(&weighted, mat.SVDThin) {
			return false
		}
		svd.UTo(r.U)
		svd.VTo(&turn)
		r.V.Mul(r.V, &turn)
		r.U, r.Values, r.V = r.V, svd.Values(nil), r.U
	}
	return true
}

// unscaledResidual is ‖M − L − S‖ in the caller's units.
func (p *problem[T]) unscaledResidual(l *lowRank[T], sparse split[T]) float64 {
	return math.Sqrt(p.sweep(l, func(w *worker[T], t int, tile []T) float64 {
		subtractFrom(tile, flat(p.m[t]))
		residual := slices.Clone(tile)
		sparse(w, t, tile)
		subtractFrom(tile, residual)
		p.units.apply(w.tile, t, times)
		squares, _ := census(tile)
		return squares
	}))
}
