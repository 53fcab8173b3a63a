package decompose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// bendOverTau is the least ratio of a penalty's scale to the threshold τ.
const bendOverTau = 8

// PenaltyInfo describes a built-in penalty. Its formula is applied to x = σ/s,
// where s is the norm of a robust rank-one fit to M, so the parameter means the
// same at any scale.
type PenaltyInfo struct {
	Name string
	// Formula is f(x), in which γ is Options.PenaltyParam.
	Formula string
	// DefaultParam is the default γ, or 0 if the penalty has no parameter.
	DefaultParam float64
}

type namedPenalty struct {
	PenaltyInfo
	rule paramRule
	with func(gamma, tau float64) Penalty
}

type paramRule struct {
	text  string
	holds func(gamma float64) bool
}

var (
	unused   = paramRule{"left out", func(float64) bool { return false }}
	positive = paramRule{"between 1e-6 and 1e6", func(gamma float64) bool { return gamma >= 1e-6 && gamma <= 1e6 }}
	fraction = paramRule{"below 1", func(gamma float64) bool { return gamma < 1 }}
	aboveOne = paramRule{"above 1", func(gamma float64) bool { return gamma > 1 }}
	whole    = paramRule{"a whole number", func(gamma float64) bool { return gamma == math.Floor(gamma) }}
)

var penalties = []namedPenalty{
	{PenaltyInfo{"nuclear", "x", 0}, unused, func(_, _ float64) Penalty { return elasticNet(0) }},
	{PenaltyInfo{"elastic-net", "x + γx²", 0.05}, positive, func(g, _ float64) Penalty { return elasticNet(g) }},
	{PenaltyInfo{"schatten", "x^γ", 0.5}, fraction, func(g, tau float64) Penalty { return schatten(g, tau) }},
	{PenaltyInfo{"truncated", "0 for the γ largest, then x", 1}, whole, truncated},
	{PenaltyInfo{"weighted", "x·i/(i + γ) for the i-th largest", 1}, positive, weighted},
	{PenaltyInfo{"capped", "min(x, γ)", 0.5}, positive, func(g, _ float64) Penalty { return capped(elasticNet(0), g) }},
	{PenaltyInfo{"capped-schatten", "x^γ, flat from 1", 0.5}, fraction, func(g, tau float64) Penalty { return capped(schatten(g, tau), 1) }},
	{PenaltyInfo{"gamma", "γx/(γ + x)", 1}, positive, func(g, _ float64) Penalty { return rational(g) }},
	{PenaltyInfo{"log-nuclear", "γ·ln(1 + x/γ)", 1}, positive, func(g, _ float64) Penalty { return logarithmic(g) }},
	{PenaltyInfo{"logarithm", "ln(1 + γx)/γ", 2}, positive, func(g, _ float64) Penalty { return logarithmic(1 / g) }},
	{PenaltyInfo{"etp", "(1 − exp(−γx))/γ", 2}, positive, func(g, _ float64) Penalty { return exponential(1 / g) }},
	{PenaltyInfo{"geman", "γx/(x + γ)", 0.5}, positive, func(g, _ float64) Penalty { return rational(g) }},
	{PenaltyInfo{"laplace", "γ(1 − exp(−x/γ))", 1}, positive, func(g, _ float64) Penalty { return exponential(g) }},
	{PenaltyInfo{"mcp", "x − x²/2γ, flat from γ", 1}, positive, func(g, _ float64) Penalty { return tapered(0, g) }},
	{PenaltyInfo{"scad", "x up to ¼, flat from γ/4", 3.7}, aboveOne, func(g, _ float64) Penalty { return tapered(0.25, g/4) }},
}

// truncated frees the largest values only once τ is well below their scale.
// Before that, the outliers could take their place.
func truncated(free, tau float64) Penalty {
	early := min(max(2*bendOverTau*tau-1, 0), 1)
	return weights(func(i int) float64 { return vec.If(float64(i) < free, early, 1) })
}

func weighted(half, _ float64) Penalty {
	return weights(func(i int) float64 { return float64(i+1) / (float64(i+1) + half) })
}

// Penalties describes the built-in penalties.
func Penalties() []PenaltyInfo {
	return collect(penalties, func(p namedPenalty) PenaltyInfo { return p.PenaltyInfo })
}

// PenaltyNames lists the values of Options.Penalty.
func PenaltyNames() []string {
	return collect(penalties, func(p namedPenalty) string { return p.Name })
}

func concavePenalties() []string {
	return slices.DeleteFunc(PenaltyNames(), func(name string) bool { return name == "elastic-net" })
}

func findPenalty(name string) (namedPenalty, bool) {
	if i := slices.Index(PenaltyNames(), name); i >= 0 {
		return penalties[i], true
	}
	return namedPenalty{}, false
}

// penalty returns the penalty that the options ask for, as a function of τ. A
// built-in one bends at the scale of the start, but never near τ: it would then
// shrink too little to keep what the outliers leave behind out of L.
func (p *problem[T]) penalty(start *lowRank[T]) func(tau float64) Penalty {
	if p.CustomPenalty != nil {
		return func(float64) Penalty { return rescaled{p.CustomPenalty, 1 / p.unit} }
	}
	named, _ := findPenalty(p.Penalty)
	first := floats.Sum(start.values)
	return func(tau float64) Penalty {
		scale := max(first, bendOverTau*tau)
		return rescaled{named.with(p.PenaltyParam, tau/scale), scale}
	}
}
