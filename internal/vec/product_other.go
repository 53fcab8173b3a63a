//go:build !amd64

package vec

func affineVector[T Float](dst, src [][]T, weights, bias []T, floor T, from, to int) {
	affineGo(dst, src, weights, bias, floor, from, to)
}

func dotsVector[T Float](sums []float64, a, b [][]T, from, to int) { dotsGo(sums, a, b, from, to) }
