package background

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

const (
	// sampledPixels give the solver three times as many rows.
	sampledPixels = 400
	// ridge holds back the components after the first, in sightings' worth, so
	// that a pixel seen only a few times keeps its plain colour.
	ridge = 0.1
	// faintest is the smallest component worth keeping, in levels a pixel. Less is
	// mostly noise, and each one makes every frame's background dearer to draw.
	faintest = 0.5
)

// VideoSolver fills in the solver settings that suit noisy 8-bit frames. A
// penalty finds a lamp that is on in only a few columns, which AltProj takes for outliers.
func VideoSolver(o decompose.Options) decompose.Options {
	if o.Penalty == "" && o.CustomPenalty == nil && o.CustomSolver == nil && o.Lambda == 0 {
		o.Method = cmp.Or(o.Method, "nonconvex")
	}
	if o.Rank == 0 {
		o.MaxRank = cmp.Or(o.MaxRank, 4)
	}
	o.Tol, o.MaxIter = cmp.Or(o.Tol, 2e-3), cmp.Or(o.MaxIter, 20)
	return o.WithDefaults()
}

// Fit splits the window afresh. The frame numbered now sets the current light.
func (m *Model) Fit(ctx context.Context, now int) error {
	times, err := m.timeFactors(ctx)
	if err != nil {
		return err
	}
	m.fitPixels(times)
	nearest := 0
	for j, column := range m.window.Columns {
		if column.Index <= now {
			nearest = j
		}
	}
	var mix []float32
	for _, component := range times {
		mix = append(mix, component[nearest])
	}
	// The strengths have a root mean square of 1.
	m.headroom = max(1/max(vec.Abs(mix[0]), 0.1)-1, 0)
	m.adopt(mix)
	return nil
}

// timeFactors gives each component's strength in each column, scaled to a root
// mean square of 1.
func (m *Model) timeFactors(ctx context.Context) ([][]float32, error) {
	n, pixels := len(m.window.Columns), m.spread(sampledPixels, m.options.Solver.Seed)
	solver := m.options.Solver
	solver.Rank = min(solver.Rank, n)
	result, err := decompose.Solve(ctx, m.observed(pixels), solver)
	if err != nil {
		return nil, err
	}
	var times [][]float32
	for k, value := range result.Values {
		if value < faintest*math.Sqrt(float64(n*len(pixels))) && (k == 0 || solver.Rank == 0) {
			break
		}
		component := make([]float32, n)
		for j := range component {
			component[j] = float32(result.V.At(j, k) * math.Sqrt(float64(n)))
		}
		times = append(times, component)
	}
	if len(times) == 0 { // a black scene
		times = append(times, slices.Repeat([]float32{1}, n))
	}
	return times, nil
}

// observed is some pixels' rows of the window, with NaN where they were hidden.
// A column that is mostly hidden says too little of its light, so it keeps the
// background that was painted in.
func (m *Model) observed(pixels []int) decompose.Columns32 {
	matrix := m.window.Matrix(pixels, picture.Zero)
	for j, column := range m.window.Columns {
		var hidden []int
		for row, pixel := range pixels {
			if column.Weights[pixel] <= hiddenWeight {
				hidden = append(hidden, row)
			}
		}
		if 4*len(hidden) > 3*len(pixels) {
			continue
		}
		for _, row := range hidden {
			for c := range column.Values {
				matrix[j][c*len(pixels)+row] = float32(math.NaN())
			}
		}
	}
	return matrix
}

// spread picks a pixel at random from each of count equal parts of the picture.
func (m *Model) spread(count int, seed uint64) []int {
	pixels := m.width * m.height
	picked := make([]int, min(count, pixels))
	random := rand.New(rand.NewPCG(seed, uint64(count)))
	for i := range picked {
		from, to := i*pixels/len(picked), (i+1)*pixels/len(picked)
		picked[i] = from + random.IntN(to-from)
	}
	return picked
}

// fitPixels solves each pixel's weighted least squares for its own factors.
// The three channels share their weights, and so their normal equations.
func (m *Model) fitPixels(times [][]float32) {
	n, rank := len(m.window.Columns), len(times)
	m.setRank(rank)
	var products, ridges []float32
	for a := range rank {
		for b := range a + 1 {
			for j := range n {
				products = append(products, times[a][j]*times[b][j])
			}
			ridges = append(ridges, vec.If[float32](a == b && a > 0, ridge, 0))
		}
	}
	flat := slices.Concat(times...)
	m.eachTile(4*n+len(ridges)+1, func(from, to int, scratch [][]float32) {
		weights, weighted, normal := scratch[:n], scratch[n:4*n], scratch[4*n+1:]
		for j, c := range m.window.Columns {
			weighColumn(weights[j], weighted[j], weighted[n+j], weighted[2*n+j],
				c.Weights[from:], c.Values[0][from:], c.Values[1][from:], c.Values[2][from:])
		}
		vec.Affine(normal, weights, products, ridges, -math.MaxFloat32, 0, to-from)
		var sides [3][][]float32
		for c := range sides {
			for _, plane := range m.factors[c] {
				sides[c] = append(sides[c], plane[from:to])
			}
			vec.Combine(sides[c], weighted[c*n:][:n], flat, 0, to-from)
		}
		eliminate(normal, sides[:], scratch[4*n])
	})
}

// eliminate solves, for every pixel at once, the symmetric system whose lower
// triangle is in normal. The solutions replace the right-hand sides.
func eliminate(normal [][]float32, sides [][][]float32, ratio []float32) {
	rank := len(sides[0])
	entry := func(a, b int) []float32 { return normal[a*(a+1)/2+b] }
	for pivot := range rank {
		for a := pivot + 1; a < rank; a++ {
			divide(ratio, entry(a, pivot), entry(pivot, pivot))
			for b := pivot + 1; b <= a; b++ {
				subtractProduct(entry(a, b), ratio, entry(b, pivot))
			}
			for _, side := range sides {
				subtractProduct(side[a], ratio, side[pivot])
			}
		}
	}
	for _, side := range sides {
		for a := rank - 1; a >= 0; a-- {
			for b := a + 1; b < rank; b++ {
				subtractProduct(side[a], entry(b, a), side[b])
			}
			divide(side[a], side[a], entry(a, a))
		}
	}
}

func (m *Model) setRank(rank int) {
	pixels := m.width * m.height
	for c := range m.factors {
		m.factors[c] = slices.Collect(slices.Chunk(make([]float32, rank*pixels), pixels))
	}
}
