package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
)

// The lowest vector registers belong to whichever step is being emitted.
const (
	scratch0 = iota
	scratch1
	scratch2
	firstFree
)

// allocator hands out the vector registers for one pass over the steps. Unlike
// that of avo it can spill, and it keeps AVX2 to sixteen registers.
type allocator struct {
	*routine
	holds   []*node // by register; those below routine.reserved stay nil
	spilled map[*node]operand.Mem
}

// nextUse is the first of the steps that reads n, or -1.
func nextUse(steps []*node, n *node) int {
	return slices.IndexFunc(steps, func(step *node) bool { return slices.Contains(step.inputs(), n) })
}

// pressure is the most registers that the steps need at once if invariants are loaded for each use.
func pressure(steps []*node) (most int) {
	for now, step := range steps {
		live := 1 // its own value
		for _, n := range step.inputs() {
			if n.invariant() {
				live++
			}
		}
		for _, earlier := range steps[:now] {
			if nextUse(steps[now:], earlier) >= 0 {
				live++
			}
		}
		most = max(most, live)
	}
	return most
}

// iteration emits every step once.
func (r *routine) iteration() {
	a := allocator{r, make([]*node, r.registers), map[*node]operand.Mem{}}
	for now, step := range r.steps {
		var in []int
		for _, n := range step.inputs() {
			in = append(in, a.fetch(n, r.steps[now:]))
		}
		out := 0
		if step.hasValue() {
			out = a.vacate(r.steps[now+1:])
			a.holds[out] = step
		}
		r.lower(step, in, out)
	}
}

// fetch brings n into a register for the first of the steps ahead.
func (a *allocator) fetch(n *node, ahead []*node) int {
	if register, ok := a.pinned[n]; ok {
		return register
	}
	if register := slices.Index(a.holds, n); register >= 0 {
		return register
	}
	register := a.vacate(ahead)
	a.holds[register] = n
	if n.invariant() {
		a.broadcast(n, register)
	} else {
		a.VMOVUPS(a.spilled[n], a.vector(register))
	}
	return register
}

// vacate frees a register whose value the steps ahead do not need, or else need last.
func (a *allocator) vacate(ahead []*node) int {
	victim, furthest := 0, -1
	for register := a.reserved; register < a.registers; register++ {
		use := nextUse(ahead, a.holds[register])
		if use < 0 {
			return register
		}
		if use > furthest {
			victim, furthest = register, use
		}
	}
	n := a.holds[victim]
	if _, saved := a.spilled[n]; !saved && !n.invariant() {
		a.spilled[n] = a.AllocLocal(a.bytes)
		a.VMOVUPS(a.vector(victim), a.spilled[n])
	}
	return victim
}
