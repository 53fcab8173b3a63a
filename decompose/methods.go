package decompose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// defaultMethod is right on the widest range of matrices: balancing copes with
// lines in other units, and Schatten's penalty with short rows, holes and noise.
const defaultMethod = "balanced"

// MethodInfo describes a solver. All of them admit unobserved entries.
type MethodInfo struct {
	Name string
	// Summary says what the method is, and Use when to choose it.
	Summary, Use string
	// Penalties are the names that it takes as Options.Penalty, if any.
	Penalties      []string
	DefaultPenalty string
}

// A solver improves the estimate l, a rank-one fit at first, until p.done says stop.
type solver[T vec.Float] func(p *problem[T], l *lowRank[T]) split[T]

type method struct {
	MethodInfo
	single solver[float32]
	double solver[float64]
	panels int // the matrices of M's size that it keeps, M among them
}

var methods = []method{
	{MethodInfo{"altproj", "alternating projections", "for speed, when the rank is low", nil, ""}, altProj[float32], altProj[float64], 1},
	{MethodInfo{"gd", "gradient descent on the factors", "to leave noise out of S, or when you know the share of outliers", nil, ""}, gradientDescent[float32], gradientDescent[float64], 1},
	{MethodInfo{"pcp", "principal component pursuit, by ADMM", "for the convex problem of the papers, with its guarantee", []string{"nuclear"}, "nuclear"}, admm[float32], admm[float64], 3},
	{MethodInfo{"nonconvex", "ADMM with a nonconvex penalty", "for more rank, outliers or holes than pcp recovers", PenaltyNames(), "mcp"}, admm[float32], admm[float64], 3},
	{MethodInfo{defaultMethod, "nonconvex, with the rows and columns brought to like sizes", "when in doubt: it is the default for matrices", PenaltyNames(), "schatten"}, admm[float32], admm[float64], 3},
	{MethodInfo{"apg", "accelerated proximal gradient", "to check pcp or nonconvex by another route", PenaltyNames(), "nuclear"}, acceleratedGradient[float32], acceleratedGradient[float64], 1},
	{MethodInfo{"irnn", "iteratively reweighted nuclear norm", "for a concave penalty with no easy proximal step", concavePenalties(), "mcp"}, reweighted[float32], reweighted[float64], 1},
	{MethodInfo{"fw", "Frank-Wolfe with thresholding", "to build L one singular vector at a time", []string{"nuclear"}, "nuclear"}, frankWolfe[float32], frankWolfe[float64], 1},
	{MethodInfo{"normc", "alternating projections on a random sample", "for long rows with most entries missing", nil, ""}, sampledProjections[float32], sampledProjections[float64], 2},
	{MethodInfo{"decolor", "contiguous outliers, by graph cut", "when columns are pictures and outliers are patches", nil, ""}, decolor[float32], decolor[float64], 2},
}

// Methods describes the solvers.
func Methods() []MethodInfo {
	return collect(methods, func(m method) MethodInfo {
		m.Penalties = slices.Clone(m.Penalties)
		return m.MethodInfo
	})
}

// MethodNames lists the values of Options.Method.
func MethodNames() []string { return collect(methods, func(m method) string { return m.Name }) }

func findMethod(name string) (method, bool) {
	if i := slices.Index(MethodNames(), name); i >= 0 {
		return methods[i], true
	}
	return method{}, false
}

func (m method) admits(penalty string) error {
	switch {
	case len(m.Penalties) == 0:
		return fmt.Errorf("penalty is %q: method %s takes no penalty", penalty, m.Name)
	case !slices.Contains(m.Penalties, penalty):
		return fmt.Errorf("penalty is %q: method %s takes only %s", penalty, m.Name, strings.Join(m.Penalties, ", "))
	}
	return nil
}

func collect[A, B any](items []A, pick func(A) B) []B {
	picked := make([]B, len(items))
	for i, item := range items {
		picked[i] = pick(item)
	}
	return picked
}
