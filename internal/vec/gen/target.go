package main

import (
	"strings"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is a set of vector instructions.
type isa struct {
	name      string // of its vec.Level
	level     int
	bytes     int // in a vector
	registers int
}

var (
	avx2   = isa{name: "AVX2", level: 1, bytes: 32, registers: 16}
	avx512 = isa{name: "AVX512", level: 2, bytes: 64, registers: 32}
	isas   = []isa{avx2, avx512}
)

// target is a set of instructions at one precision.
type target struct {
	isa
	size int // of an element, in bytes
}

func (t target) lanes() int { return t.bytes / t.size }

// spell completes an instruction's name: ? stands for the precision's letter.
func (t target) spell(name string) string {
	return strings.ReplaceAll(name, "?", map[int]string{4: "S", 8: "D"}[t.size])
}

// vector is register number n at full width.
func (t target) vector(n int) operand.Op { return vectorRegister(n, t.bytes) }

// extract names the instruction that takes the upper half of a vector of so many bytes.
func (t target) extract(bytes int) string {
	switch {
	case bytes == 64:
		return "VEXTRACTF64X4"
	case t.isa == avx512:
		return "VEXTRACTF32X4"
	}
	return "VEXTRACTF128"
}

func vectorRegister(n, bytes int) operand.Op {
	return reg.Vector.Lookup(reg.Index(n), map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes])
}

func xmm(n int) operand.Op { return vectorRegister(n, 16) }

// emitter writes instructions for one target.
type emitter struct {
	*assembly
	target
}

func (e emitter) emit(name string, operands ...operand.Op) { e.op(e.spell(name), operands...) }

// fold merges the halves of register n, of so many bytes, until 16 bytes are left.
func (e emitter) fold(merge string, n, scratch, bytes int) {
	for ; bytes > 16; bytes /= 2 {
		low, high := vectorRegister(n, bytes/2), vectorRegister(scratch, bytes/2)
		e.emit(e.extract(bytes), operand.U8(1), vectorRegister(n, bytes), high)
		e.emit(merge, high, low, low)
	}
}

// load reads a vector. Lanes outside the mask, if there is one, are not touched and come out zero.
func (e emitter) load(mask *operand.Mem, src operand.Mem, dst operand.Op) {
	if mask == nil {
		e.emit("VMOVUPS", src, dst)
		return
	}
	e.emit("VMOVUPS", *mask, dst)
	if e.isa == avx2 {
		e.emit("VMASKMOVPS", src, dst, dst)
		return
	}
	e.emit("VPMOVD2M", dst, reg.K1)
	e.emit("VMOVUPS_Z", src, reg.K1, dst)
}

// store writes a vector, except for the lanes outside the mask, if there is one.
func (e emitter) store(mask *operand.Mem, src operand.Op, dst operand.Mem, scratch operand.Op) {
	if mask == nil {
		e.emit("VMOVUPS", src, dst)
		return
	}
	e.emit("VMOVUPS", *mask, scratch)
	if e.isa == avx2 {
		e.emit("VMASKMOVPS", src, scratch, dst)
		return
	}
	e.emit("VPMOVD2M", scratch, reg.K1)
	e.emit("VMOVUPS", src, reg.K1, dst)
}
