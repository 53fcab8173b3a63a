package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomRows[T Float](random *rand.Rand, count, length int) [][]T {
	rows := make([][]T, count)
	for i := range rows {
		rows[i] = make([]T, length)
		for x := range rows[i] {
			rows[i][x] = T(2*random.Float64() - 1)
		}
	}
	return rows
}

// fence puts NaN outside [from, to), which spoils any result that uses it.
func fence[T Float](rows [][]T, from, to int) [][]T {
	for _, row := range rows {
		for x := range row {
			if x < from || x >= to {
				row[x] = T(math.NaN())
			}
		}
	}
	return rows
}

type shape struct{ rows, others, from, to int }

// eachShape covers every tile and ragged end, and sizes that need several cache blocks.
func eachShape(t *testing.T, check func(*testing.T, *rand.Rand, shape)) {
	shapes := []shape{{20, 150, 3, 1100}, {7, 3, 1, 9000}, {70, 70, 0, 64}}
	for n := range 14 * 10 * 4 {
		shapes = append(shapes, shape{n % 14, n / 14 % 10, n % 5, n%5 + n%151})
	}
	for level := range EachPath() {
		t.Run(level.String(), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for _, s := range shapes {
				check(t, random, s)
			}
		})
	}
}

func tolerance[T Float](terms int) float64 {
	return map[int]float64{4: 2e-7, 8: 1e-15}[Size[T]()] * float64(terms+1)
}

func checkAffine[T Float](t *testing.T, random *rand.Rand, s shape) {
	src := fence(randomRows[T](random, s.others, s.to+20), s.from, s.to)
	dst := randomRows[T](random, s.rows, s.to+20)
	weights, bias, floor := randomRows[T](random, 1, s.rows*s.others)[0], make([]T, s.rows), T(math.Inf(-1))
	const guard = 77
	for _, row := range dst {
		copy(row, slices.Repeat([]T{guard}, len(row)))
	}
	if random.IntN(2) == 0 {
		Combine(dst, src, weights, s.from, s.to)
	} else {
		bias, floor = randomRows[T](random, 1, s.rows)[0], -0.25
		Affine(dst, src, weights, bias, floor, s.from, s.to)
	}
	for i, row := range dst {
		for x, got := range row {
			want := float64(bias[i])
			for k := range src {
				want += float64(weights[i*len(src)+k]) * float64(src[k][x])
			}
			if want = max(want, float64(floor)); x < s.from || x >= s.to {
				want = guard
			}
			if !(math.Abs(float64(got)-want) <= tolerance[T](s.others)) {
				t.Fatalf("%+v: dst[%d][%d] = %v, want %v", s, i, x, got, want)
			}
		}
	}
}

func TestAffine32(t *testing.T) { eachShape(t, checkAffine[float32]) }
func TestAffine64(t *testing.T) { eachShape(t, checkAffine[float64]) }

func checkDots[T Float](t *testing.T, random *rand.Rand, s shape) {
	a := fence(randomRows[T](random, s.rows, s.to+20), s.from, s.to)
	b := fence(randomRows[T](random, s.others, s.to+20), s.from, s.to)
	checkDotsOf(t, random, a, b, s)
	checkDotsOf(t, random, b, b, s)
}

func checkDotsOf[T Float](t *testing.T, random *rand.Rand, a, b [][]T, s shape) {
	sums := randomRows[float64](random, 1, len(a)*len(b)+4)[0]
	want := slices.Clone(sums)
	for n := range len(a) * len(b) {
		for x := s.from; x < s.to; x++ {
			want[n] += float64(a[n/len(b)][x]) * float64(b[n%len(b)][x])
		}
	}
	Dots(sums, a, b, s.from, s.to)
	for n := range sums {
		if !(math.Abs(sums[n]-want[n]) <= 4*tolerance[T](s.to-s.from)) {
			t.Fatalf("%+v: sums[%d] = %v, want %v", s, n, sums[n], want[n])
		}
	}
}

func TestDots32(t *testing.T) { eachShape(t, checkDots[float32]) }
func TestDots64(t *testing.T) { eachShape(t, checkDots[float64]) }

func TestDotsStayAccurateOverLongRows(t *testing.T) {
	const n, value = 1 << 22, float32(0.1)
	rows := [][]float32{slices.Repeat([]float32{value}, n)}
	want := n * float64(value) * float64(value)
	for level := range EachPath() {
		sum := []float64{0}
		if Dots(sum, rows, rows, 0, n); math.Abs(sum[0]/want-1) > 1e-5 {
			t.Errorf("%v: got %v, want %v", level, sum[0], want)
		}
	}
}

func TestCombineDoesNotDependOnTheRange(t *testing.T) {
	const rows, terms, n = 9, 21, 700
	random := rand.New(rand.NewPCG(3, 4))
	src, weights := randomRows[float32](random, terms, n), randomRows[float32](random, 1, rows*terms)[0]
	for level := range EachPath() {
		whole, pieces := randomRows[float32](random, rows, n), randomRows[float32](random, rows, n)
		Combine(whole, src, weights, 0, n)
		for from, step := 0, 1; from < n; from, step = from+step, step+7 {
			Combine(pieces, src, weights, from, min(from+step, n))
		}
		if !slices.EqualFunc(whole, pieces, slices.Equal) {
			t.Errorf("%v: pieces differ from the whole", level)
		}
	}
}

func TestAffineKeepsNaN(t *testing.T) {
	for level := range EachPath() {
		dst := [][]float64{{0}}
		if Affine(dst, [][]float64{{math.NaN()}}, []float64{1}, nil, 0, 0, 1); !math.IsNaN(dst[0][0]) {
			t.Errorf("%v: got %v", level, dst[0][0])
		}
	}
}

func TestProductsPanicOnShortOperands(t *testing.T) {
	row := make([]float32, 8)
	full, short := [][]float32{row, row}, [][]float32{row, row[:7]}
	for level := range EachPath() {
		for name, call := range map[string]func(){
			"dst":      func() { Combine(short, full, row, 0, 8) },
			"src":      func() { Combine(full, short, row, 0, 8) },
			"weights":  func() { Combine(full, full, row[:3], 0, 8) },
			"bias":     func() { Affine(full, full, row, row[:1], 0, 0, 8) },
			"negative": func() { Combine(full, full, row, -1, 8) },
			"a":        func() { Dots(make([]float64, 4), short, full, 0, 8) },
			"b":        func() { Dots(make([]float64, 4), full, short, 0, 8) },
			"sums":     func() { Dots(make([]float64, 3), full, full, 0, 8) },
		} {
			t.Run(fmt.Sprint(level, "/", name), func(t *testing.T) {
				defer func() {
					if recover() == nil {
						t.Error("no panic")
					}
				}()
				call()
			})
		}
	}
}

func TestProductsDoNotAllocate(t *testing.T) {
	x, y := make([]float32, 100), make([]float32, 100)
	for level := range EachPath() {
		if n := testing.AllocsPerRun(5, func() {
			var sums [2]float64
			Affine([][]float32{y}, [][]float32{x, x}, []float32{1, 2}, []float32{3}, 0, 0, 100)
			Dots(sums[:], [][]float32{y}, [][]float32{x, x}, 0, 100)
		}); n > 0 {
			t.Errorf("%v: %v allocations", level, n)
		}
	}
}
