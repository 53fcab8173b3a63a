package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lower emits one step. The register out may be one of in.
func (r *routine) lower(step *node, in []int, out int) {
	const roundDownQuietly = operand.U8(9)
	switch step.op {
	case opLoad:
		r.loadElements(step, out)
	case opGather:
		r.gather(step.param, in[0], out)
	case opStore:
		r.storeElements(step, in)
	case opSum, opPeak:
		r.accumulate(step, in[0])
	case opSelect:
		r.choose(step.predicate, in, out)
	case opFloor:
		r.emit(map[isa]string{avx2: "VROUNDP?", avx512: "VRNDSCALEP?"}[r.isa], roundDownQuietly, r.vector(in[0]), r.vector(out))
	case opSqrt:
		r.emit(string(step.op), r.vector(in[0]), r.vector(out))
	default:
		r.emit(string(step.op), r.vector(in[1]), r.vector(in[0]), r.vector(out))
	}
}

func (r *routine) broadcast(invariant *node, out int) {
	var home operand.Mem
	switch {
	case invariant.op == opScalar:
		home = r.argument(invariant.param.name + "Arg")
	case r.size == 4:
		home = r.table(invariant.bits32)
	default:
		home = r.table(uint32(invariant.bits64), uint32(invariant.bits64>>32))
	}
	r.emit("VBROADCASTS?", home, r.vector(out))
}

func (r *routine) choose(predicate uint8, in []int, out int) {
	x, y, a, b := r.vector(in[0]), r.vector(in[1]), r.vector(in[2]), r.vector(in[3])
	if r.isa == avx2 {
		r.emit("VCMPP?", operand.U8(predicate), y, x, r.vector(scratch0))
		r.emit("VBLENDVP?", r.vector(scratch0), a, b, r.vector(out))
		return
	}
	r.emit("VCMPP?", operand.U8(predicate), y, x, reg.K1)
	r.emit("VBLENDMP?", a, b, reg.K1, r.vector(out))
}

// accumulate adds to a sum in float64, or raises a peak at the kernel's precision.
// Both start at zero, so cleared lanes change neither.
func (r *routine) accumulate(step *node, term int) {
	total := r.vector(r.total(step.param))
	if mask := r.mask(1, 0); mask != nil {
		r.VANDPS(*mask, r.vector(term), r.vector(scratch0))
		term = scratch0
	}
	if step.op == opPeak {
		r.emit("VMAXP?", total, r.vector(term), total)
		return
	}
	r.VADDPD(r.vector(r.widen(term, scratch0, "VADDPD")), total, total)
}

// widen gives a register with the lanes of in as float64. From float32 there
// are twice as many as fit, so it merges them in pairs, into out.
func (r *routine) widen(in, out int, merge string) int {
	if r.size == 8 {
		return in
	}
	half := r.bytes / 2
	r.emit(r.extract(r.bytes), operand.U8(1), r.vector(in), vectorRegister(scratch1, half))
	r.VCVTPS2PD(vectorRegister(scratch1, half), r.vector(scratch1))
	r.VCVTPS2PD(vectorRegister(in, half), r.vector(out))
	r.emit(merge, r.vector(scratch1), r.vector(out), r.vector(out))
	return out
}
