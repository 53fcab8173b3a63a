//go:build unix

// Package vectest holds generated kernels against their plain Go twins.
package vectest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"testing"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// Kernel describes a kernel at one precision.
type Kernel struct {
	Fast, Twin any
	Lengths    func(n int) []int // by parameter, the least that n iterations need
	NaN        bool              // the kernel treats NaN in its slices as the twin does
	Gathers    bool              // random indices would make the plain path panic
}

// Clamp is the index into s at which a vector path gathers.
func Clamp(position float32, s []float32) int {
	if position > 0 {
		return int(min(float64(position), float64(len(s)-1)))
	}
	return 0
}

// draws give ordinary values, fractions, ties, the range of bytes and indices,
// and indices near each other and near the end of a gathered slice.
var draws = []func(*rand.Rand) float64{
	(*rand.Rand).NormFloat64,
	(*rand.Rand).Float64,
	func(r *rand.Rand) float64 { return float64(r.IntN(9)-4) / 2 },
	func(r *rand.Rand) float64 { return 300*r.Float64() - 20 },
	func(r *rand.Rand) float64 { return float64(179 + r.IntN(2) + 15*r.IntN(3)) },
}

// Compare runs the kernel and its twin on the same random input, on every path
// and over a sweep of lengths. Stores must be equal, and results equal but for
// rounding. Each slice borders on memory that faults, at one end or the other.
func Compare(t *testing.T, k Kernel) {
	t.Helper()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var arenas [][2]arena
	for _, length := range k.Lengths(longest) {
		arenas = append(arenas, [2]arena{newArena(t, length), newArena(t, length)})
	}
	for level := range vec.EachPath() {
		if level == vec.Go && k.Gathers {
			continue
		}
		random := rand.New(rand.NewPCG(1, 2))
		for _, n := range lengths() {
			for round := range 2 * len(draws) {
				c := trial{k, arenas, random, draws[round/2], round%2 == 0, k.NaN && random.IntN(4) == 0}
				if err := c.run(n); err != nil {
					t.Fatalf("%T on %v, %d iterations: %v", k.Fast, level, n, err)
				}
			}
		}
	}
}

const longest = 333

func lengths() []int {
	all := []int{63, 64, 65, longest}
	for n := range 35 {
		all = append(all, n)
	}
	return all
}

// trial is one call of a kernel and one of its twin.
type trial struct {
	Kernel
	arenas [][2]arena // by parameter, for the kernel and for the twin
	random *rand.Rand
	draw   func(*rand.Rand) float64
	atEnd  bool // of the arenas, rather than at their start
	gaps   bool // some elements are NaN
}

func (c trial) run(n int) error {
	var arguments, surroundings [2][]reflect.Value
	for p, length := range c.Lengths(n) {
		sample := c.sample(reflect.TypeOf(c.Fast).In(p), max(length, 0))
		for side, a := range c.arenas[p] {
			argument, surrounding := sample, reflect.ValueOf([]byte{})
			if sample.Kind() == reflect.Slice {
				argument, surrounding = a.place(sample, c.atEnd)
			}
			arguments[side], surroundings[side] = append(arguments[side], argument), append(surroundings[side], surrounding)
		}
	}
	results := reflect.ValueOf(c.Fast).Call(arguments[0])
	for r, wanted := range reflect.ValueOf(c.Twin).Call(arguments[1]) {
		// A maximum may pass over NaN, and a sum of infinities depends on its order.
		got, want := results[r].Float(), wanted.Float()
		if got != want && !math.IsNaN(want) && !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
			return fmt.Errorf("result %d is %v, want %v", r, got, want)
		}
	}
	for p, got := range surroundings[0] {
		if err := same(got, surroundings[1][p]); err != nil {
			return fmt.Errorf("in or around parameter %d: %w", p, err)
		}
	}
	return nil
}

// sample is a random argument; a slice gets a margin of guard values on top of its length.
func (c trial) sample(t reflect.Type, length int) reflect.Value {
	switch t.Kind() {
	case reflect.Int:
		return reflect.ValueOf(length)
	case reflect.Float32, reflect.Float64:
		return reflect.ValueOf(c.draw(c.random)).Convert(t)
	}
	s := reflect.MakeSlice(t, length+margin, length+margin)
	for i := range s.Len() {
		switch element := s.Index(i); {
		case element.CanUint():
			element.SetUint(c.random.Uint64N(256))
		case c.gaps && c.random.IntN(20) == 0:
			element.SetFloat(math.NaN())
		default:
			element.SetFloat(c.draw(c.random))
		}
	}
	return s
}

func same(got, want reflect.Value) error {
	for i := range got.Len() {
		a, b := got.Index(i), want.Index(i)
		if !a.Equal(b) && (a.CanUint() || !math.IsNaN(a.Float()) || !math.IsNaN(b.Float())) {
			return fmt.Errorf("element %d is %v, want %v", i, a, b)
		}
	}
	return nil
}
