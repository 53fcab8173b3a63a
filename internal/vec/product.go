package vec

import (
	"math"
	"slices"
)

//go:generate go run -C gen . -products $PWD

// Float is the element type of the products and of generic kernels.
type Float interface{ float32 | float64 }

// Combine sets each row of dst to a linear combination of the rows of src:
//
//	dst[i][x] = Σₖ weights[i*len(src)+k] · src[k][x]    for x in [from, to)
//
// Rows of src may overlap each other, but not dst. An element's result does
// not depend on from and to.
func Combine[T Float](dst, src [][]T, weights []T, from, to int) {
	Affine(dst, src, weights, nil, T(math.Inf(-1)), from, to)
}

// Affine is Combine, with bias[i] added to row i (nil adds nothing) and the
// result raised to at least floor.
func Affine[T Float](dst, src [][]T, weights, bias []T, floor T, from, to int) {
	if from == to || len(dst) == 0 {
		return
	}
	checkRows(dst, from, to)
	checkRows(src, from, to)
	if path == Go || len(src) == 0 {
		affineGo(dst, src, weights, bias, floor, from, to)
		return
	}
	affineVector(dst, src, weights, bias, floor, from, to)
}

// Dots adds the dot product of every pair of rows to sums:
//
//	sums[i*len(b)+j] += Σₓ a[i][x] · b[j][x]    for x in [from, to)
//
// Runs of up to 1024 products may be summed in T, so rounding does not grow
// with the length.
func Dots[T Float](sums []float64, a, b [][]T, from, to int) {
	if from == to || len(a) == 0 || len(b) == 0 {
		return
	}
	checkRows(a, from, to)
	checkRows(b, from, to)
	if path == Go {
		dotsGo(sums, a, b, from, to)
		return
	}
	dotsVector(sums, a, b, from, to)
}

// checkRows panics unless [from, to) lies within the length of every row.
func checkRows[T Float](rows [][]T, from, to int) {
	for _, row := range rows {
		_ = slices.Clip(row)[from:to]
	}
}
