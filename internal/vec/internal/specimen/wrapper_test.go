package specimen

import (
	"math"
	"slices"
	"testing"

	"github.com/bgsplit/bgsplit/internal/vec"
)

func TestInPlace(t *testing.T) {
	for level := range vec.EachPath() {
		x := slices.Repeat([]float32{5, 2, -5}, 13)
		shrink(x, x, slices.Repeat([]float32{1}, len(x)), 2)
		if !slices.Equal(x, slices.Repeat([]float32{4, 0, -6}, 13)) {
			t.Errorf("%v: got %v", level, x)
		}
	}
}

func TestLongSumStaysAccurate(t *testing.T) {
	const n, value = 1 << 22, float32(0.1)
	x, zero := slices.Repeat([]float32{value}, n), make([]float32, n)
	for level := range vec.EachPath() {
		if got, _ := shrink(zero, x, zero, 1); math.Abs(got/(n*float64(value*value))-1) > 1e-9 {
			t.Errorf("%v: got %v", level, got)
		}
	}
}

func TestShortSlicePanics(t *testing.T) {
	for level := range vec.EachPath() {
		t.Run(level.String(), func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			resample(make([]float32, 16), make([]float32, 33), make([]float32, 32, 33))
		})
	}
}

func TestVectorGathersAreClamped(t *testing.T) {
	for level := range vec.EachPath() {
		if level == vec.Go {
			continue
		}
		got := make([]float32, 4)
		if warp(got, []float32{7, 8, 9}, []float32{-1e20, -2, 3, 1e20}); !slices.Equal(got, []float32{7, 7, 9, 9}) {
			t.Errorf("%v: got %v", level, got)
		}
	}
}

func TestWrappersDoNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(5, func() {
		var x [40]float64
		shrink(x[:], x[:], x[:], 1)
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkShrink(b *testing.B) {
	const n = 2000
	dst, x, y := make([]float32, n), make([]float32, n), make([]float32, n)
	for level := range vec.EachPath() {
		b.Run(level.String(), func(b *testing.B) {
			b.SetBytes(3 * 4 * n)
			for b.Loop() {
				shrink(dst, x, y, 1)
			}
		})
	}
}
