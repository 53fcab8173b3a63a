package decompose_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/tools/planted"
)

func matrixOf(rows, cols int, at func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return at(i, j) }, m)
	return m
}

// checkPromises holds a result to what the fields of Result say.
func checkPromises(t *testing.T, m mat.Matrix, options decompose.Options, r *decompose.Result) {
	t.Helper()
	rows, cols := m.Dims()
	fail := func(what string, value any) {
		t.Errorf("%d x %d, %s %s, tol %v: %s %v", rows, cols, options.Method, options.Penalty, options.Tol, what, value)
	}
	l, s := r.L(), r.S()
	var left, all float64
	for i := range rows {
		for j := range cols {
			if x := m.At(i, j); !math.IsNaN(x) {
				left, all = math.Hypot(left, x-l.At(i, j)-s.At(i, j)), math.Hypot(all, x)
			} else if s.At(i, j) != 0 {
				fail("S at a hole is", s.At(i, j))
			}
		}
	}
	if off := math.Abs(left - r.Residual*all); math.IsNaN(off) || off > (1e-3*r.Residual+1e-2*options.Tol)*all {
		fail("the residual is not as reported:", []float64{left / all, r.Residual})
	}
	if r.Converged() && r.Residual > options.Tol || r.Stop == 0 {
		fail("a wrong stop reason at", r.Residual)
	}
	if r.Rank() == 0 {
		return
	}
	var product mat.Dense
	product.Product(r.U, mat.NewDiagDense(r.Rank(), r.Values), r.V.T())
	if e := planted.Error(&product, l); e > 1e-5 {
		fail("the factors miss L by", e)
	}
	for _, factor := range []*mat.Dense{r.U, r.V} {
		var gram mat.Dense
		gram.Mul(factor.T(), factor)
		for k := range r.Rank() {
			gram.Set(k, k, gram.At(k, k)-1)
		}
		if e := mat.Norm(&gram, 2); e > 1e-3 {
			fail("a factor is off orthonormal by", e)
		}
	}
}

func TestResultsKeepTheirPromisesOnOddMatrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := []func(i, j int) float64{
		func(int, int) float64 { return random.NormFloat64() },
		func(int, int) float64 { return float64(random.IntN(2)) },
		func(int, int) float64 { return float64(random.IntN(20) / 19) },
		func(i, j int) float64 { return float64(i%3*j) + float64(random.IntN(10)/9) },
		func(i, _ int) float64 { return 100 + float64(i%7) + random.NormFloat64() },
		func(i, j int) float64 { return float64(max(1-(i-j)*(i-j), 0)) },
	}
	all := pairings()
	for range 4000 {
		kind, holes := kinds[random.IntN(len(kinds))], []float64{0, 0, 0.3, 0.9}[random.IntN(4)]
		rows, cols, scale := 1+random.IntN(1<<random.IntN(7)), 1+random.IntN(1<<random.IntN(6)), math.Pow(1e30, float64(random.IntN(3)-1))
		m := matrixOf(rows, cols, func(i, j int) float64 {
			if random.Float64() < holes || holes > 0 && (i == 2 || j == 3) {
				return math.NaN()
			}
			return scale * kind(i, j)
		})
		options := decompose.Options{Method: decompose.MethodNames()[random.IntN(len(decompose.Methods()))]}
		if random.IntN(3) == 0 {
			options = all[random.IntN(len(all))]
		}
		options.Tol, options.MaxIter = []float64{1e-3, 1e-7}[random.IntN(2)], 1+random.IntN(200)
		options.Rank, options.MaxRank = random.IntN(2)*random.IntN(min(rows, cols)+1), random.IntN(5)
		checkPromises(t, m, options, solve(t, m, options))
	}
}

func TestFlatMatricesAreAllLowRank(t *testing.T) {
	for _, method := range decompose.MethodNames() {
		for _, shape := range [][2]int{{1, 1}, {1, 9}, {9, 1}, {40, 7}, {7, 400}} {
			for value, rank := range map[float64]int{0: 0, -7: 1, 1e300: 1, 1e-300: 1} {
				m := matrixOf(shape[0], shape[1], func(int, int) float64 { return value })
				r := solve(t, m, decompose.Options{Method: method})
				if r.Rank() != rank || !r.Converged() || mat.Norm(r.S(), 1) != 0 || rank > 0 && planted.Error(r.L(), m) > 1e-12 {
					t.Errorf("%s, %v of %v: rank %d, %v, L starts with %v", method, shape, value, r.Rank(), r.Stop, r.L().At(0, 0))
				}
			}
		}
	}
}

func TestSpikesOnAFlatMatrixAreAllSparse(t *testing.T) {
	spikes := matrixOf(60, 30, func(i, j int) float64 { return float64((i*30 + j) % 97 / 96 * (50 + i)) })
	for _, level := range []float64{0, 3} {
		m := matrixOf(60, 30, func(i, j int) float64 { return level + spikes.At(i, j) })
		for _, method := range decompose.MethodNames() {
			if e := planted.Error(solve(t, m, decompose.Options{Method: method}).S(), spikes); e > 1e-5 {
				t.Errorf("%s at level %v: S is off by %.1e", method, level, e)
			}
		}
	}
}

func TestResultsDependOnNeitherThreadsNorStorage(t *testing.T) {
	m, _ := planted.Matrix{Rows: 3000, Cols: 50, Rank: 2, Outliers: 0.05, Missing: 0.1, Size: 10}.Build()
	m.Apply(func(_, _ int, x float64) float64 { return float64(float32(x)) }, m)
	columns := func(m mat.Matrix) decompose.Columns32 {
		rows, cols := m.Dims()
		c := make(decompose.Columns32, cols)
		for j := range c {
			for i := range rows {
				c[j] = append(c[j], float32(m.At(i, j)))
			}
		}
		return c
	}
	for _, method := range decompose.MethodNames() {
		options := decompose.Options{Method: method, Tol: 1e-3, MaxIter: 12, Threads: 1, FrameWidth: 60}
		want := solve(t, m, options)
		for _, same := range []mat.Matrix{columns(m), columns(m.T()).T(), struct{ mat.Matrix }{m}} {
			options.Threads++
			if got := solve(t, same, options); !mat.Equal(got.L(), want.L()) || !mat.Equal(got.S(), want.S()) {
				t.Errorf("%s differs for a %T on %d threads", method, same, options.Threads)
			}
		}
	}
}

func TestStopsWhenToldTo(t *testing.T) {
	m, _ := planted.Matrix{Rows: 200, Cols: 40, Rank: 3, Outliers: 0.05, Size: 10}.Build()
	for _, method := range decompose.MethodNames() {
		var seen []decompose.Progress
		r := solve(t, m, decompose.Options{Method: method, MaxIter: 3, OnIteration: func(p decompose.Progress) { seen = append(seen, p) }})
		if r.Stop != decompose.IterationLimit || r.Iterations != 3 || len(seen) != 3 || seen[2].Residual != r.Residual {
			t.Errorf("%s: %v after %d iterations, having reported %v", method, r.Stop, r.Iterations, seen)
		}

		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		_, err := decompose.Solve(ctx, m, decompose.Options{Method: method, OnIteration: func(decompose.Progress) { calls++; cancel() }})
		if !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("%s: %v after %d iterations", method, err, calls)
		}
		cancel()
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	good := matrixOf(6, 4, func(i, j int) float64 { return float64(i * j) })
	for want, options := range map[string]decompose.Options{
		`method is "svd": it must be one of altproj`:  {Method: "svd"},
		`penalty is "l0": it must be one of nuclear`:  {Penalty: "l0"},
		"method fw takes only nuclear":                {Method: "fw", Penalty: "mcp"},
		`penalty is "elastic-net": method irnn takes`: {Method: "irnn", Penalty: "elastic-net"},
		"method gd takes no penalty":                  {Method: "gd", Penalty: "mcp"},
		"method pcp takes no custom penalty":          {Method: "pcp", CustomPenalty: steeperAfter(1)},
		"penalty-param needs a named penalty":         {Method: "gd", PenaltyParam: 1},
		"is 2: for schatten it must be below 1":       {Penalty: "schatten", PenaltyParam: 2},
		"tol is NaN":                                  {Tol: math.NaN()},
		"lambda is -1":                                {Lambda: -1},
		"rank is 5: a 6 x 4 matrix":                   {Rank: 5},
		"frame-width is 4":                            {FrameWidth: 4},
	} {
		if _, err := decompose.Solve(t.Context(), good, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, m := range map[string]mat.Matrix{
		"empty":              &mat.Dense{},
		"[1, 0] is infinite": decompose.Columns32{{1, float32(math.Inf(-1))}, {2, 3}},
		"[0, 2] is infinite": mat.NewDense(1, 3, []float64{1, 2, math.Inf(1)}),
		"column 1 has 1":     decompose.Columns32{{1, 2}, {3}},
	} {
		if _, err := decompose.Solve(t.Context(), m, decompose.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
