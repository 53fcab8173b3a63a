package decompose_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
)

// litScene is sampled pixels by frames: a drifting exposure, a lamp that comes
// on halfway, a passing object, noise and holes. It also returns the two
// changes of light over time.
func litScene() (m decompose.Columns32, exposure, lamp *mat.VecDense) {
	const rows, cols = 1500, 48
	random := rand.New(rand.NewPCG(1, 2))
	m, exposure, lamp = make(decompose.Columns32, cols), mat.NewVecDense(cols, nil), mat.NewVecDense(cols, nil)
	for j := range m {
		exposure.SetVec(j, 1+0.1*math.Sin(float64(j)/5))
		lamp.SetVec(j, float64(2*j/cols))
		object, hole, shade := random.IntN(rows), random.IntN(rows), 255*random.Float64()
		for i := range rows {
			x := float64(30+i*37%170)*exposure.AtVec(j) + 25*lamp.AtVec(j)*float64(i%3/2)
			if (i+object)%rows < rows/10 {
				x = shade
			}
			if (i+hole)%rows < rows/5 || i == 7 {
				x = math.NaN()
			}
			m[j] = append(m[j], float32(x+3*random.NormFloat64()))
		}
	}
	return m, exposure, lamp
}

func hurried(options decompose.Options) decompose.Options {
	options.MaxRank, options.Tol, options.MaxIter = 4, 3e-3, 20
	return options
}

func TestAFewIterationsFindTheChangesOfLight(t *testing.T) {
	m, exposure, lamp := litScene()
	for _, options := range pairings() {
		r := solve(t, m, hurried(options))
		for bound, light := range map[float64]*mat.VecDense{0.01: exposure, 0.12: lamp} {
			var along, missed mat.VecDense
			along.MulVec(r.V.T(), light)
			missed.MulVec(r.V, &along)
			missed.SubVec(&missed, light)
			if share := missed.Norm(2) / light.Norm(2); share > bound {
				t.Errorf("%s %s: V misses %.3f of a change of light, want %v at most", options.Method, options.Penalty, share, bound)
			}
		}
	}
}

func TestDecolorMarksWholePatchesAndNoSpecks(t *testing.T) {
	const width, frames = 40, 30
	random := rand.New(rand.NewPCG(1, 2))
	inPatch := func(i, j int) bool { return (i%width+3*j)%width < 8 && (i/width+j)%width < 10 }
	m := matrixOf(width*width, frames, func(i, j int) float64 {
		x := float64(50+i*37%100) + 3*random.NormFloat64()
		if inPatch(i, j) {
			x += 14 // so faint that noise punches holes in it
		}
		return x
	})
	wrong := func(options decompose.Options) (count int) {
		for k, x := range solve(t, m, options).S().RawMatrix().Data {
			if (x != 0) != inPatch(k/frames, k%frames) {
				count++
			}
		}
		return count
	}
	alone, joined := wrong(decompose.Options{Method: "decolor", Rank: 1}), wrong(decompose.Options{Method: "decolor", Rank: 1, FrameWidth: width})
	if joined > alone/3 {
		t.Errorf("%d entries are wrong with neighbours, and %d without", joined, alone)
	}
}

func BenchmarkSampledWindow(b *testing.B) {
	m, _, _ := litScene()
	for _, method := range decompose.MethodNames() {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				solve(b, m, hurried(decompose.Options{Method: method}))
			}
		})
	}
}
