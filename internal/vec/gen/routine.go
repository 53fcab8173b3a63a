package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The roles of the general registers in a kernel.
var (
	loopIndex = reg.RAX
	loopLimit = reg.RBX // in the last, partial iteration: minus the number of lanes in use
	edge      = reg.RCX // see maskEdge
	address   = reg.RDX
	counter   = reg.R14
	byteTemp  = reg.R15B
	pointers  = []reg.Register{reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13}
)

// routine is a kernel being emitted for one target.
type routine struct {
	emitter
	*kernel
	sliceParams []*param      // the first few have their pointer in a register
	pinned      map[*node]int // invariants that keep a register
	reserved    int           // vector registers below this are scratch, results or pinned
	partial     bool          // the iteration being emitted has lanes past the end
}

func routineName(k *kernel, t target) string {
	return fmt.Sprintf("%s%sFloat%d", k.name, t.name, 8*t.size)
}

// routineSignature changes the names, since the assembler would take g or AX for a register.
func routineSignature(k *kernel, t target) string {
	in, out := []string{"n int"}, []string{}
	for _, p := range k.params {
		switch {
		case p.kind == scalar:
			in = append(in, fmt.Sprintf("%sArg float%d", p.name, 8*t.size))
		case p.gathered:
			in = append(in, p.name+"Arg *byte", p.name+"Last int32")
		case p.used():
			in = append(in, p.name+"Arg *byte")
		}
	}
	for _, p := range k.results {
		out = append(out, p.name+"Arg float64")
	}
	return fmt.Sprintf("func(%s) (%s)", strings.Join(in, ", "), strings.Join(out, ", "))
}

// compile emits whole iterations, then one under a mask for the remainder.
func compile(a *assembly, k *kernel, t target) {
	a.routine(routineName(k, t), routineSignature(k, t))
	r := &routine{emitter: emitter{a, t}, kernel: k, pinned: map[*node]int{}, reserved: firstFree + len(k.results)}
	r.prologue()
	r.XORL(reg.EAX, reg.EAX)
	r.sweep(loopIndex, loopLimit, r.argument("n"), r.lanes(), r.iteration)

	done := r.newLabel("done")
	r.MOVQ(loopIndex, loopLimit)
	r.SUBQ(r.argument("n"), loopLimit)
	r.JZ(done)
	r.maskEdge(edge)
	r.partial = true
	r.iteration()
	r.place(done)

	for n, p := range k.results {
		r.finish(p, must(r.ReturnIndex(n).Resolve()).Addr)
	}
	r.VZEROUPPER()
	r.RET()
}

func (r *routine) prologue() {
	for _, p := range r.params {
		if p.used() {
			if n := len(r.sliceParams); n < len(pointers) {
				r.MOVQ(r.argument(p.name+"Arg"), pointers[n])
			}
			r.sliceParams = append(r.sliceParams, p)
		}
	}
	for _, p := range r.results {
		total := xmm(r.total(p))
		r.VXORPS(total, total, total)
	}
	limit := r.registers - pressure(r.steps)
	for _, step := range r.steps {
		for _, n := range step.inputs() {
			if _, done := r.pinned[n]; n.invariant() && !done && r.reserved < limit {
				r.pinned[n] = r.reserved
				r.broadcast(n, r.reserved)
				r.reserved++
			}
		}
	}
}

// total is the register in which a result gathers, lane by lane.
func (r *routine) total(result *param) int { return firstFree + slices.Index(r.results, result) }

// finish merges the lanes of a result.
func (r *routine) finish(result *param, dst operand.Mem) {
	total, merge := r.total(result), "VADDPD"
	if result.reduction == opPeak {
		merge = "VMAXPD"
		r.widen(total, total, merge)
	}
	r.fold(merge, total, scratch0, r.bytes)
	r.VUNPCKHPD(xmm(total), xmm(total), xmm(scratch0))
	r.emit(merge, xmm(scratch0), xmm(total), xmm(total))
	r.VMOVSD(xmm(total), dst)
}
