package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dots emits vec.Dots for t.rows rows of a and t.columns rows of b.
func (t tile) dots() {
	x, limit := reg.RAX, reg.RBX
	pointers := []reg.Register{reg.RCX, reg.RDX, reg.RSI, reg.RDI, reg.R8, reg.R9, reg.R10, reg.R11, reg.R12, reg.R13}
	a, b := pointers[:t.rows], pointers[t.rows:][:t.columns]
	t.rowPointers("a", a)
	t.rowPointers("b", b)
	for n := range t.rows * t.columns {
		t.VXORPS(xmm(n), xmm(n), xmm(n))
	}
	t.MOVQ(t.argument("fromByte"), x)
	t.sweep(x, limit, t.argument("toByte"), t.bytes, func() { t.dotsStep(x, a, b, nil) })
	t.ragged(x, limit, func(mask operand.Mem) { t.dotsStep(x, a, b, &mask) })

	sums, stride := reg.RAX, reg.RBX
	t.MOVQ(t.argument("sums"), sums)
	t.MOVQ(t.argument("stride"), stride)
	for i := range t.rows {
		for j := 0; j < t.columns; j += 2 {
			t.addTotals(i*t.columns+j, min(2, t.columns-j), at(sums, 8*j))
		}
		t.LEAQ(at(sums, 0).Idx(stride, 8), sums)
	}
}

func (t tile) rowPointers(argument string, pointers []reg.Register) {
	t.MOVQ(t.argument(argument), reg.RAX)
	for n, pointer := range pointers {
		t.MOVQ(at(reg.RAX, n*sliceHeader), pointer)
	}
}

func (t tile) dotsStep(x reg.Register, a, b []reg.Register, mask *operand.Mem) {
	left := func(i int) operand.Op { return t.vector(t.rows*t.columns + i) }
	right := t.vector(t.registers - 1)
	for i, row := range a {
		t.load(mask, at(row, 0).Idx(x, 1), left(i))
	}
	for j, row := range b {
		t.load(mask, at(row, 0).Idx(x, 1), right)
		for i := range a {
			t.emit("VFMADD231P?", left(i), right, t.vector(i*t.columns+j))
		}
	}
}

// addTotals sums the lanes of one or two registers from n on, and adds the
// totals to as many float64 values at dst.
func (t tile) addTotals(n, count int, dst operand.Mem) {
	scratch := t.registers - 1
	first, second := t.vector(n), t.vector(n+count-1)
	t.emit("VUNPCKHP?", second, first, t.vector(scratch))
	t.emit("VUNPCKLP?", second, first, first)
	t.emit("VADDP?", t.vector(scratch), first, first)
	t.fold(t.spell("VADDP?"), n, scratch, t.bytes)
	if t.size == 4 {
		t.VCVTPS2PD(xmm(n), vectorRegister(n, 32))
		t.fold("VADDPD", n, scratch, 32)
	}
	if count == 1 {
		t.VADDSD(dst, xmm(n), xmm(n))
		t.VMOVSD(xmm(n), dst)
		return
	}
	t.VADDPD(dst, xmm(n), xmm(n))
	t.VMOVUPD(xmm(n), dst)
}
