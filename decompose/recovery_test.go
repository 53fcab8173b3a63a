package decompose_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/tools/planted"
	"github.com/bgsplit/bgsplit/internal/vec"
)

func solve(t testing.TB, m mat.Matrix, options decompose.Options) *decompose.Result {
	t.Helper()
	result, err := decompose.Solve(t.Context(), m, options)
	if err != nil {
		t.Fatalf("%+v: %v", options, err)
	}
	return result
}

// pairings lists each method with each penalty that it takes.
func pairings() (all []decompose.Options) {
	for _, method := range decompose.Methods() {
		if len(method.Penalties) == 0 {
			all = append(all, decompose.Options{Method: method.Name})
		}
		for _, penalty := range method.Penalties {
			all = append(all, decompose.Options{Method: method.Name, Penalty: penalty})
		}
	}
	return all
}

func wantRecovery(t *testing.T, m, l mat.Matrix, rank int, bound float64, options decompose.Options) {
	t.Helper()
	r := solve(t, m, options)
	e := planted.Error(r.L(), l)
	t.Logf("%s %s: error %.0e in %d iterations", options.Method, options.Penalty, e, r.Iterations)
	if e > bound || r.Rank() != rank || !r.Converged() {
		t.Errorf("%s %s: error %.1e, rank %d, %v; want %.0e, rank %d", options.Method, options.Penalty, e, r.Rank(), r.Stop, bound, rank)
	}
}

func TestEveryMethodRecoversASquareMatrix(t *testing.T) {
	m, l := planted.Matrix{Rows: 500, Cols: 500, Rank: 5, Outliers: 0.05}.Build()
	for _, method := range decompose.MethodNames() {
		wantRecovery(t, m, l, 5, 1e-5, decompose.Options{Method: method})
	}
}

// Table 1 of Candès, Li, Ma and Wright, "Robust Principal Component Analysis?", 2011.
func TestPCPReproducesThePublishedTable(t *testing.T) {
	for _, n := range []int{500, 1000} {
		for _, share := range []float64{0.05, 0.1} {
			m, l := planted.Matrix{Rows: n, Cols: n, Rank: n / 20, Outliers: share}.Build()
			wantRecovery(t, m, l, n/20, 1e-5, decompose.Options{Method: "pcp"})
		}
	}
}

func TestEveryPairingRecoversATallMatrixAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-3, 1e3} {
		m, l := planted.Matrix{Rows: 400, Cols: 80, Rank: 2, Outliers: 0.05, Size: 10}.Build()
		m.Scale(scale, m)
		l.Scale(scale, l)
		for _, options := range pairings() {
			wantRecovery(t, m, l, 2, 1e-5, options)
		}
	}
}

func TestEveryMethodRecoversHarderMatrices(t *testing.T) {
	type harder struct {
		planted.Matrix
		add  func(i, j int) float64
		rank int
	}
	tall := planted.Matrix{Rows: 400, Cols: 100, Rank: 2, Outliers: 0.05, Size: 10}
	for name, c := range map[string]harder{
		"holes":         {planted.Matrix{Rows: 600, Cols: 150, Rank: 3, Outliers: 0.05, Missing: 0.3, Size: 10}, nil, 3},
		"wide":          {planted.Matrix{Rows: 100, Cols: 400, Rank: 2, Outliers: 0.05, Size: 10}, nil, 2},
		"no outliers":   {planted.Matrix{Rows: 300, Cols: 60, Rank: 4}, nil, 4},
		"huge outliers": {planted.Matrix{Rows: 400, Cols: 100, Rank: 2, Outliers: 0.05, Size: 1e30}, nil, 2},
		"offset":        {tall, func(int, int) float64 { return 0.5 }, 3},
		"faint part":    {tall, func(i, j int) float64 { return 1e-5 * math.Sin(float64(i)) * math.Cos(float64(j)) }, 3},
	} {
		t.Run(name, func(t *testing.T) {
			m, l := c.Build()
			if c.add != nil {
				m.Apply(func(i, j int, x float64) float64 { return x + c.add(i, j) }, m)
				l.Apply(func(i, j int, x float64) float64 { return x + c.add(i, j) }, l)
			}
			for _, method := range decompose.MethodNames() {
				wantRecovery(t, m, l, c.rank, 1e-5, decompose.Options{Method: method})
			}
		})
	}
}

func TestLinesInOtherUnitsAreNotTakenForOutliers(t *testing.T) {
	for name, unit := range map[string]func(j, n int) float64{
		"rising": func(j, n int) float64 { return math.Pow(100, float64(j)/float64(n)) },
		"half":   func(j, _ int) float64 { return vec.If(j%2 == 0, 100.0, 1) },
		"one":    func(j, _ int) float64 { return vec.If(j == 3, 1e6, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			for _, shape := range [][2]int{{400, 80}, {80, 400}} {
				m, l := planted.Matrix{Rows: shape[0], Cols: shape[1], Rank: 2, Outliers: 0.05, Size: 10}.Build()
				rescale := func(_, j int, x float64) float64 { return x * unit(j, shape[1]) }
				m.Apply(rescale, m)
				l.Apply(rescale, l)
				for _, method := range []string{"altproj", "normc", "gd", "decolor", "balanced"} {
					options := decompose.Options{Method: method}
					wantRecovery(t, m, l, 2, 1e-5, options)
					wantRecovery(t, m.T(), l.T(), 2, 1e-5, options)
					options.Tol = 1e-4
					wantRecovery(t, m, l, 2, 1e-2, options)
					checkPromises(t, m, options, solve(t, m, options))
				}
			}
		})
	}
}

// fewLarge multiplies three of the columns of a planted matrix, or of its rows.
func fewLarge(c planted.Matrix, factor float64, ofRows bool) (m, l *mat.Dense) {
	m, l = c.Build()
	for _, a := range []*mat.Dense{m, l} {
		a.Apply(func(i, j int, x float64) float64 {
			return vec.If(slices.Contains([]int{3, 17, 30}, map[bool]int{true: i, false: j}[ofRows]), factor*x, x)
		}, a)
	}
	return m, l
}

func TestTheDefaultRecoversAFewLargeLines(t *testing.T) {
	for seed := range uint64(5) {
		for _, factor := range []float64{3, 10, 30} {
			for _, ofRows := range []bool{false, true} {
				m, l := fewLarge(planted.Matrix{Rows: 300, Cols: 40, Rank: 3, Outliers: 0.05, Size: 10, Seed: seed}, factor, ofRows)
				wantRecovery(t, m, l, 3, 1e-6, decompose.Options{})
				wantRecovery(t, m.T(), l.T(), 3, 1e-6, decompose.Options{})
				wantRecovery(t, m, l, 3, 1e-2, decompose.Options{Tol: 1e-3})
			}
		}
	}
}

func TestTheDefaultLeavesNoiseAndAStandingPatchOutOfL(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	l := matrixOf(400, 60, func(i, _ int) float64 { return float64(5 + i*37%200) })
	m := matrixOf(400, 60, func(i, j int) float64 { return vec.If(i < 30 && j < 12, 250, l.At(i, j)) + random.NormFloat64() })
	wantRecovery(t, m, l, 1, 5e-3, decompose.Options{})
}

// The planted L is not PCP's minimum here, and PCP must not be helped to it.
func TestANamedMethodKeepsItsObjective(t *testing.T) {
	m, _ := fewLarge(planted.Matrix{Rows: 300, Cols: 40, Rank: 3, Outliers: 0.05, Size: 10}, 30, false)
	ofPlanted := pcpObjective(solve(t, m, decompose.Options{}))
	for _, options := range []decompose.Options{{Method: "pcp"}, {Method: "apg"}, {Penalty: "nuclear"}, {Lambda: 1 / math.Sqrt(300)}} {
		if got := pcpObjective(solve(t, m, options)); got > 0.99*ofPlanted {
			t.Errorf("%+v reaches %v, and the planted split %v", options, got, ofPlanted)
		}
	}
}

// pcpObjective is ‖L‖∗ + λ‖S‖₁ for a tall matrix.
func pcpObjective(r *decompose.Result) float64 {
	s := r.S().RawMatrix()
	return floats.Sum(r.Values) + floats.Norm(s.Data, 1)/math.Sqrt(float64(s.Rows))
}

func TestAccuracyOnANarrowMatrix(t *testing.T) {
	m, l := planted.Matrix{Rows: 600, Cols: 30, Rank: 2, Outliers: 0.03, Size: 10, Seed: 1}.Build()
	wantRecovery(t, m, l, 2, 1e-5, decompose.Options{Method: "pcp"})
	wantRecovery(t, m, l, 2, 1e-5, decompose.Options{Method: "decolor"})
	wantRecovery(t, m, l, 2, 1e-5, decompose.Options{Method: "fw"})
	wantRecovery(t, m, l, 2, 2e-2, decompose.Options{Penalty: "elastic-net"})
}

// A block looks like huge outliers beside faint noise, but is cheaper in L.
func TestPCPKeepsABlockOnFaintNoise(t *testing.T) {
	m := matrixOf(200, 100, func(i, j int) float64 {
		if i < 60 && j < 30 {
			return 1
		}
		return 1e-9 * math.Sin(float64(i*j))
	})
	if e := planted.Error(solve(t, m, decompose.Options{Method: "pcp"}).L(), m); e > 1e-6 {
		t.Errorf("L is off by %.1e", e)
	}
}

func TestNonconvexRecoversWherePCPCannot(t *testing.T) {
	m, l := planted.Matrix{Rows: 80, Cols: 80, Rank: 15, Outliers: 0.15, Size: 10}.Build()
	if e := planted.Error(solve(t, m, decompose.Options{Method: "pcp"}).L(), l); e < 1e-2 {
		t.Errorf("pcp has an error of %.1e, so this matrix shows nothing", e)
	}
	wantRecovery(t, m, l, 15, 1e-5, decompose.Options{Method: "nonconvex"})
}

// Where recovery fails, two different routes must still reach the one minimum.
func TestConvexSolversAgreeOnTheMinimum(t *testing.T) {
	m, _ := planted.Matrix{Rows: 90, Cols: 60, Rank: 15, Outliers: 0.2, Size: 10}.Build()
	objective := func(method string) float64 { return pcpObjective(solve(t, m, decompose.Options{Method: method})) }
	if a, b := objective("pcp"), objective("apg"); math.Abs(a-b) > 2e-4*a {
		t.Errorf("pcp reaches %v, and apg %v", a, b)
	}
}

func BenchmarkPlanted(b *testing.B) {
	m, _ := planted.Matrix{Rows: 2000, Cols: 200, Rank: 5, Outliers: 0.05, Size: 10}.Build()
	for _, method := range decompose.MethodNames() {
		for _, tol := range []float64{1e-4, 1e-8} {
			b.Run(fmt.Sprint(method, "/", tol), func(b *testing.B) {
				for b.Loop() {
					solve(b, m, decompose.Options{Method: method, Tol: tol})
				}
			})
		}
	}
}
