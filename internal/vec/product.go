package vec

import "math"

// Float is the element type of the products and of generic kernels.
type Float interface{ float32 | float64 }

// Combine sets each row of dst to a linear combination of the rows of src:
//
//	dst[i][x] = Σₖ weights[i*len(src)+k] · src[k][x]    for x in [from, to)
//
// Rows of src may overlap each other, but not dst.
func Combine[T Float](dst, src [][]T, weights []T, from, to int) {
	Affine(dst, src, weights, nil, T(math.Inf(-1)), from, to)
}

// Affine is Combine, with bias[i] added to row i (nil adds nothing) and the
// result raised to at least floor.
func Affine[T Float](dst, src [][]T, weights, bias []T, floor T, from, to int) {
	for i, row := range dst {
		row = row[from:to]
		var start T
		if bias != nil {
			start = bias[i]
		}
		for x := range row {
			row[x] = start
		}
		for k, weight := range weights[i*len(src):][:len(src)] {
			for x, value := range src[k][from:to] {
				row[x] += weight * value
			}
		}
		for x := range row {
			row[x] = max(row[x], floor)
		}
	}
}

// Dots adds the dot product of every pair of rows to sums:
//
//	sums[i*len(b)+j] += Σₓ a[i][x] · b[j][x]    for x in [from, to)
func Dots[T Float](sums []float64, a, b [][]T, from, to int) {
	for i := range a {
		for j := range b {
			var sum float64
			for x, value := range b[j][from:to] {
				sum += float64(a[i][from+x]) * float64(value)
			}
			sums[i*len(b)+j] += sum
		}
	}
}
