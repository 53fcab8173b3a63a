package decompose

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
)

// Options are the settings of a solve. The zero value of each is a default
// that follows the data, so none depends on the scale of M.
type Options struct {
	// Method is one of Methods. The default is "balanced". A penalty or a
	// Lambda names an objective for M as given, so with a penalty the default is
	// "nonconvex", and with Lambda alone "pcp".
	Method string
	// Penalty is one of Penalties, for the methods that take one.
	Penalty string
	// PenaltyParam shapes the penalty: see PenaltyInfo.
	PenaltyParam float64
	// CustomPenalty takes the place of Penalty.
	CustomPenalty Penalty
	// CustomSolver takes the place of Method, which then reads "custom".
	CustomSolver Solver
	// Lambda weighs ‖S‖₁ against the penalty on L. The default is
	// 1/√(p·max(m, n)), where p is the observed share of M.
	Lambda float64
	// Rank is the rank of L. The methods that minimise a penalty take it as an
	// upper bound. By default the rank is found.
	Rank int
	// MaxRank caps the rank that is found.
	MaxRank int
	// OutlierShare is the share of each row and column that "gd" sets aside.
	// By default it starts at 0.2, and rises to 0.4 if progress stalls.
	OutlierShare float64
	// SampleShare is the share of the observed entries that "normc" reads. The
	// default is half, or more if a row would keep fewer than 64.
	SampleShare float64
	// FrameWidth says that each column is a picture of this width, stored row
	// by row, which tells "decolor" which entries are neighbours.
	FrameWidth int
	// Tol is the value of ‖M − L − S‖/‖M‖ at which to stop. The default is
	// 1e-8. From 1e-4 up the solve runs in float32. Huge outliers do not count
	// toward ‖M‖ in this test, so they cannot end the solve early.
	Tol float64
	// MaxIter limits the iterations. The default is 1000.
	MaxIter int
	// Seed fixes the random choices.
	Seed uint64
	// Threads limits the cores used. It never changes the result.
	Threads int
	// MaxMemory is the number of bytes that the solve and one call of Result.L
	// or S may take, besides M. A solve that would need more fails with
	// ErrMemory, at the start or when its rank grows. The default is no limit.
	MaxMemory int64
	// OnIteration is called after each iteration, on the caller's goroutine.
	OnIteration func(Progress)
}

// Progress is the state of a solve after an iteration.
type Progress struct {
	Iteration int
	Rank      int
	// Residual is that of the balanced matrix, if the method has scaled rows or columns.
	Residual float64
}

// Validate reports the first option that no matrix could be solved with.
func (o Options) Validate() error {
	for _, option := range []struct {
		name         string
		value, below float64
	}{
		{"penalty-param", o.PenaltyParam, math.Inf(1)},
		{"lambda", o.Lambda, math.Inf(1)},
		{"rank", float64(o.Rank), math.Inf(1)},
		{"max-rank", float64(o.MaxRank), math.Inf(1)},
		{"outlier-share", o.OutlierShare, 1},
		{"sample-share", o.SampleShare, 1},
		{"frame-width", float64(o.FrameWidth), math.Inf(1)},
		{"tol", o.Tol, 1},
		{"max-iter", float64(o.MaxIter), math.Inf(1)},
		{"max-memory", float64(o.MaxMemory), math.Inf(1)},
		{"threads", float64(o.Threads), math.Inf(1)},
	} {
		switch {
		case option.value < 0:
			return fmt.Errorf("%s is %v: it must not be negative", option.name, option.value)
		case math.IsNaN(option.value) || math.IsInf(option.value, 0):
			return fmt.Errorf("%s is %v: it must be a finite number", option.name, option.value)
		case option.value >= option.below:
			return fmt.Errorf("%s is %v: it must be below %v", option.name, option.value, option.below)
		}
	}
	return o.WithDefaults().validatePairing()
}

// WithDefaults fills in the defaults that do not depend on the matrix.
func (o Options) WithDefaults() Options {
	if o.CustomSolver != nil {
		o.Method = cmp.Or(o.Method, customMethod)
	}
	if o.Penalty != "" || o.CustomPenalty != nil {
		o.Method = cmp.Or(o.Method, "nonconvex")
	}
	if o.Lambda != 0 {
		o.Method = cmp.Or(o.Method, "pcp")
	}
	o.Method = cmp.Or(o.Method, defaultMethod)
	if method, ok := findMethod(o.Method); ok && o.CustomPenalty == nil {
		o.Penalty = cmp.Or(o.Penalty, method.DefaultPenalty)
	}
	if penalty, ok := findPenalty(o.Penalty); ok {
		o.PenaltyParam = cmp.Or(o.PenaltyParam, penalty.DefaultParam)
	}
	o.Tol = cmp.Or(o.Tol, 1e-8)
	o.MaxIter = cmp.Or(o.MaxIter, 1000)
	return o
}

func (o Options) validatePairing() error {
	if o.CustomSolver != nil {
		if o.Method != customMethod || o.Penalty != "" || o.PenaltyParam != 0 || o.CustomPenalty != nil {
			return errors.New("a custom solver takes no method and no penalty")
		}
		return nil
	}
	method, ok := findMethod(o.Method)
	if !ok {
		return fmt.Errorf("method is %q: it must be one of %s", o.Method, strings.Join(MethodNames(), ", "))
	}
	switch {
	case o.CustomPenalty != nil && o.Penalty != "":
		return fmt.Errorf("penalty is %q: it must be empty beside a custom penalty", o.Penalty)
	case o.CustomPenalty != nil && len(method.Penalties) < 2:
		return fmt.Errorf("method %s takes no custom penalty", o.Method)
	case o.Penalty == "" && o.PenaltyParam != 0:
		return errors.New("penalty-param needs a named penalty, and a method that takes one")
	case o.Penalty == "":
		return nil
	}
	penalty, ok := findPenalty(o.Penalty)
	if !ok {
		return fmt.Errorf("penalty is %q: it must be one of %s", o.Penalty, strings.Join(PenaltyNames(), ", "))
	}
	if err := method.admits(o.Penalty); err != nil {
		return err
	}
	if o.PenaltyParam != 0 && !penalty.rule.holds(o.PenaltyParam) {
		return fmt.Errorf("penalty-param is %v: for %s it must be %s", o.PenaltyParam, o.Penalty, penalty.rule.text)
	}
	return nil
}

// ValidateFor is Validate, and also checks the options that depend on the shape
// of the matrix. Solve calls it; call it sooner to spare loading a matrix in vain.
func (o Options) ValidateFor(rows, cols int) error {
	if err := o.Validate(); err != nil {
		return err
	}
	switch {
	case rows == 0 || cols == 0:
		return fmt.Errorf("the matrix is empty: %d x %d", rows, cols)
	case o.Rank > min(rows, cols):
		return fmt.Errorf("rank is %d: a %d x %d matrix has rank %d at most", o.Rank, rows, cols, min(rows, cols))
	case o.FrameWidth > 0 && rows%o.FrameWidth != 0:
		return fmt.Errorf("frame-width is %d: it must divide the %d rows", o.FrameWidth, rows)
	}
	return o.WithDefaults().checkMemory(rows, cols, 1)
}
