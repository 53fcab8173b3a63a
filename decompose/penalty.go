package decompose

import "math"

// Penalty is a cost Σᵢ fᵢ(σᵢ) on the singular values of L, where i counts from
// 0 at the largest. Options.CustomPenalty plugs in your own, in the units of M.
// The default λ suits a slope near 1 at small values.
type Penalty interface {
	// Value is fᵢ(x) for x ≥ 0.
	Value(i int, x float64) float64
	// Slope is fᵢ′(x). The method "irnn" needs it not to rise with x, nor fall with i.
	Slope(i int, x float64) float64
	// Prox is the x ≥ 0 that minimises τ·fᵢ(x) + ½(x − b)².
	Prox(i int, b, tau float64) float64
}

// rescaled is the penalty unit·f(x/unit): the same curve in another unit.
type rescaled struct {
	f    Penalty
	unit float64
}

func (r rescaled) Value(i int, x float64) float64 { return r.unit * r.f.Value(i, x/r.unit) }
func (r rescaled) Slope(i int, x float64) float64 { return r.f.Slope(i, x/r.unit) }
func (r rescaled) Prox(i int, b, tau float64) float64 {
	return r.unit * r.f.Prox(i, b/r.unit, tau/r.unit)
}

// curve is a penalty that treats all singular values alike.
type curve struct {
	value, slope func(x float64) float64
	// minima lists every positive local minimum of τf(x) + ½(x − b)², and maybe other points.
	minima func(b, tau float64) []float64
}

func (c curve) Value(_ int, x float64) float64 { return c.value(x) }
func (c curve) Slope(_ int, x float64) float64 { return c.slope(x) }

func (c curve) Prox(_ int, b, tau float64) float64 {
	best, least := 0.0, b*b/2
	for _, x := range c.minima(b, tau) {
		if x <= 0 {
			continue
		}
		if cost := tau*c.value(x) + (x-b)*(x-b)/2; cost < least {
			best, least = x, cost
		}
	}
	return best
}

// smooth is a concave curve with a convex slope. Then x − b + τf′(x) is convex,
// its larger root is the only minimum, and Newton's method descends to it from b.
func smooth(value, slope, bend func(x float64) float64) curve {
	return curve{value, slope, func(b, tau float64) []float64 {
		x := b
		for range 100 {
			if x <= 0 || 1+tau*bend(x) <= 0 {
				return nil
			}
			step := (x - b + tau*slope(x)) / (1 + tau*bend(x))
			if x -= step; step < 1e-13*b {
				break
			}
		}
		return []float64{x}
	}}
}

func elasticNet(gamma float64) curve {
	return curve{
		func(x float64) float64 { return x + gamma*x*x },
		func(x float64) float64 { return 1 + 2*gamma*x },
		func(b, tau float64) []float64 { return []float64{(b - tau) / (1 + 2*tau*gamma)} },
	}
}

// schatten is xᵖ, weighted so that its step zeroes the values below about 2τ.
// Under a fixed weight that dead zone would outgrow τ as τ falls, and lock weak
// components out of L.
func schatten(p, tau float64) curve {
	weight := math.Pow(3*tau, 1-p)
	return smooth(
		func(x float64) float64 { return weight * math.Pow(x, p) },
		func(x float64) float64 { return weight * p * math.Pow(x, p-1) },
		func(x float64) float64 { return weight * p * (p - 1) * math.Pow(x, p-2) },
	)
}

// capped is f up to the knee, and flat beyond it.
func capped(f curve, knee float64) curve {
	return curve{
		func(x float64) float64 { return f.value(min(x, knee)) },
		func(x float64) float64 {
			if x >= knee {
				return 0
			}
			return f.slope(x)
		},
		func(b, tau float64) []float64 { return append(f.minima(b, tau), b) },
	}
}

// rational is γx/(γ + x): Geman's penalty and the γ-norm, at slope 1.
func rational(gamma float64) curve {
	return smooth(
		func(x float64) float64 { return gamma * x / (gamma + x) },
		func(x float64) float64 { return math.Pow(1+x/gamma, -2) },
		func(x float64) float64 { return -2 / gamma * math.Pow(1+x/gamma, -3) },
	)
}

// logarithmic is γ·ln(1 + x/γ).
func logarithmic(gamma float64) curve {
	return smooth(
		func(x float64) float64 { return gamma * math.Log1p(x/gamma) },
		func(x float64) float64 { return gamma / (gamma + x) },
		func(x float64) float64 { return -gamma / (gamma + x) / (gamma + x) },
	)
}

// exponential is γ(1 − exp(−x/γ)): the Laplace and exponential-type penalties, at slope 1.
func exponential(gamma float64) curve {
	return smooth(
		func(x float64) float64 { return -gamma * math.Expm1(-x/gamma) },
		func(x float64) float64 { return math.Exp(-x / gamma) },
		func(x float64) float64 { return -math.Exp(-x/gamma) / gamma },
	)
}

// tapered has slope 1 up to from, falling evenly to 0 at to. That is SCAD, and MCP when from is 0.
func tapered(from, to float64) curve {
	span := to - from
	return curve{
		func(x float64) float64 {
			bent := min(max(x-from, 0), span)
			return min(x, to) - bent*bent/(2*span)
		},
		func(x float64) float64 { return min(max((to-x)/span, 0), 1) },
		func(b, tau float64) []float64 {
			minima := []float64{min(b-tau, from), max(b, to)}
			if span > tau {
				minima = append(minima, min(max((span*b-tau*to)/(span-tau), from), to))
			}
			return minima
		},
	}
}

// weights is the penalty wᵢx, for weights that do not fall with i.
type weights func(i int) float64

func (w weights) Value(i int, x float64) float64     { return w(i) * x }
func (w weights) Slope(i int, _ float64) float64     { return w(i) }
func (w weights) Prox(i int, b, tau float64) float64 { return max(b-tau*w(i), 0) }
