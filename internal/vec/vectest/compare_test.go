//go:build unix

package vectest

import (
	"math/rand/v2"
	"runtime/debug"
	"testing"
	"unsafe"
)

func double(x []float32) (sum float64) {
	for i := range x {
		x[i] *= 2
		sum += float64(x[i])
	}
	return sum
}

func after(x []float32) *float32 { return (*float32)(unsafe.Add(unsafe.Pointer(&x[0]), 4*len(x))) }

func passes(t *testing.T, fast func([]float32) float64, atEnd bool) (passed bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { passed = recover() == nil && passed }()
	c := trial{
		Kernel: Kernel{Fast: fast, Twin: double, Lengths: func(n int) []int { return []int{n} }},
		arenas: [][2]arena{{newArena(t, 9), newArena(t, 9)}},
		random: rand.New(rand.NewPCG(1, 2)), draw: draws[0], atEnd: atEnd,
	}
	return c.run(9) == nil
}

func TestFaultyKernelsAreCaught(t *testing.T) {
	if !passes(t, double, false) || !passes(t, double, true) {
		t.Error("a right kernel failed")
	}
	for name, fast := range map[string]func([]float32) float64{
		"wrong result":       func(x []float32) float64 { return double(x) + 1e-6 },
		"wrong store":        func(x []float32) float64 { defer clear(x[8:]); return double(x) },
		"store past the end": func(x []float32) float64 { *after(x) = 0; return double(x) },
	} {
		if passes(t, fast, false) {
			t.Errorf("%s went unnoticed", name)
		}
	}
	if passes(t, func(x []float32) float64 { return double(x) + 0*float64(*after(x)) }, true) {
		t.Error("a load past the end went unnoticed")
	}
}
