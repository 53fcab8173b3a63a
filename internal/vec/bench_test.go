package vec

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// benchShapes are rows, other rows and length: thin products, layers of a
// small network, and tiles of tall matrices.
var benchShapes = [][3]int{
	{1, 1, 2000}, {1, 20, 2000}, {3, 3, 2000}, {4, 40, 2000},
	{8, 72, 330}, {16, 144, 5000}, {32, 288, 5000},
	{40, 40, 1024}, {200, 200, 1024}, {1000, 1000, 512},
}

// benchProduct times the call that prepare returns, for each shape and path.
func benchProduct[T Float](b *testing.B, prepare func(rows, others [][]T, n int) func()) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range benchShapes {
		call := prepare(randomRows[T](random, s[0], s[2]), randomRows[T](random, s[1], s[2]), s[2])
		for level := range EachPath() {
			b.Run(fmt.Sprintf("%dx%dx%d/%v", s[0], s[1], s[2], level), func(b *testing.B) {
				for b.Loop() {
					call()
				}
				b.ReportMetric(2*float64(s[0]*s[1]*s[2])*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}

func prepareCombine[T Float](dst, src [][]T, n int) func() {
	weights := randomRows[T](rand.New(rand.NewPCG(3, 4)), 1, len(dst)*len(src))[0]
	return func() { Combine(dst, src, weights, 0, n) }
}

func prepareDots[T Float](a, b [][]T, n int) func() {
	sums := make([]float64, len(a)*len(b))
	return func() { Dots(sums, a, b, 0, n) }
}

func BenchmarkCombine32(b *testing.B) { benchProduct(b, prepareCombine[float32]) }
func BenchmarkCombine64(b *testing.B) { benchProduct(b, prepareCombine[float64]) }
func BenchmarkDots32(b *testing.B)    { benchProduct(b, prepareDots[float32]) }
func BenchmarkDots64(b *testing.B)    { benchProduct(b, prepareDots[float64]) }
