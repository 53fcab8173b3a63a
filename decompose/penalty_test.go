package decompose

import (
	"math"
	"math/rand/v2"
	"testing"
)

// randomPenalty draws a parameter that the penalty allows, and a τ.
func randomPenalty(named namedPenalty, random *rand.Rand) (f Penalty, tau float64) {
	spread := func() float64 { return math.Exp(8*random.Float64() - 5) }
	gamma := spread()
	for named.DefaultParam != 0 && !named.rule.holds(gamma) {
		gamma = []float64{spread(), random.Float64(), float64(1 + random.IntN(3))}[random.IntN(3)]
	}
	return rescaled{named.with(gamma, spread()), spread()}, spread()
}

func TestEveryProxIsTheGlobalMinimum(t *testing.T) {
	const points = 2000
	random := rand.New(rand.NewPCG(1, 2))
	for _, named := range penalties {
		for range 400 {
			f, tau := randomPenalty(named, random)
			i, b := random.IntN(4), tau*math.Exp(5*random.Float64()-2)
			cost := func(x float64) float64 { return tau*f.Value(i, x) + (x-b)*(x-b)/2 }
			x := f.Prox(i, b, tau)
			for k := range points + 1 {
				if other := 1.25 * b * float64(k) / points; x < 0 || math.IsNaN(x) || cost(other) < cost(x)-1e-12*b*b {
					t.Fatalf("%s at b = %v, τ = %v: %v costs %v, but %v costs %v", named.Name, b, tau, x, cost(x), other, cost(other))
				}
			}
		}
	}
}

func TestEverySlopeIsTheDerivative(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, named := range penalties {
		for range 100 {
			f, x := randomPenalty(named, random)
			i, h := random.IntN(4), 1e-6*x
			want := (f.Value(i, x+h) - f.Value(i, x-h)) / (2 * h)
			if got := f.Slope(i, x); math.Abs(got-want) > 1e-5*(1+want) {
				t.Fatalf("%s at %v: the slope is %v, want %v", named.Name, x, got, want)
			}
		}
	}
}

func TestProxMatchesClosedForms(t *testing.T) {
	for _, c := range []struct {
		f            Penalty
		b, tau, want float64
	}{
		{schatten(0.5, 1.0/3), 2, 1, 1.6053779405},
		{schatten(0.5, 1.0/3), 1.4, 1, 0}, // it has a positive local minimum too
		{logarithmic(1), 3, 2, 1 + math.Sqrt2},
		{tapered(0, 3), 2, 1, 1.5},
		{elasticNet(0.5), 3, 1, 1},
	} {
		if got := c.f.Prox(0, c.b, c.tau); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("at b = %v, τ = %v: got %v, want %v", c.b, c.tau, got, c.want)
		}
	}
}
