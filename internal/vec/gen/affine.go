package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// affine emits vec.Affine for t.rows rows of dst.
func (t tile) affine() {
	x, limit := reg.RAX, reg.RBX
	t.MOVQ(t.argument("fromByte"), x)
	// One vector has too few sums to hide their latency, so it comes last.
	for _, vectors := range []int{tiles[t.isa].affineVectors, 2} {
		t.sweep(x, limit, t.argument("toByte"), vectors*t.bytes, func() { t.affineStep(x, vectors, nil) })
	}
	t.ragged(x, limit, func(mask operand.Mem) { t.affineStep(x, 1, &mask) })
}

// affineStep computes so many vectors of each row, from byte x on.
func (t tile) affineStep(x reg.Register, vectors int, mask *operand.Mem) {
	pointer, row := reg.RCX, reg.RDX
	sum := func(i, v int) operand.Op { return t.vector(i*vectors + v) }
	floor, scratch := t.vector(t.registers-1), t.vector(t.registers-2)

	t.MOVQ(t.argument("bias"), pointer)
	for n := range t.rows * vectors {
		t.emit("VBROADCASTS?", at(pointer, n/vectors*t.size), t.vector(n))
	}
	t.affineTerms(x, vectors, mask)

	t.MOVQ(t.argument("floor"), pointer)
	t.emit("VBROADCASTS?", at(pointer, 0), floor)
	t.MOVQ(t.argument("dst"), pointer)
	for i := range t.rows {
		t.MOVQ(at(pointer, i*sliceHeader), row)
		for v := range vectors {
			t.emit("VMAXP?", sum(i, v), floor, sum(i, v)) // in this order a NaN stays
			t.store(mask, sum(i, v), at(row, v*t.bytes).Idx(x, 1), scratch)
		}
	}
}

// affineTerms adds every row of src, times its weights, to the sums.
func (t tile) affineTerms(x reg.Register, vectors int, mask *operand.Mem) {
	src, row, left, stride := reg.RCX, reg.RDX, reg.RSI, reg.RDI
	weights := []reg.Register{reg.R8, reg.R9, reg.R10}[:(t.rows+2)/3] // each reaches three rows
	weight := t.vector(t.registers - 1)
	value := func(v int) operand.Op { return t.vector(t.rows*vectors + v) }

	t.MOVQ(t.argument("src"), src)
	t.MOVQ(t.argument("terms"), left)
	t.IMUL3Q(operand.U32(t.size), left, stride)
	t.MOVQ(t.argument("weights"), weights[0])
	for n, pointer := range weights[1:] {
		t.LEAQ(at(weights[n], 0).Idx(stride, 2), pointer)
		t.ADDQ(stride, pointer)
	}
	loop := t.here("term")
	t.MOVQ(at(src, 0), row)
	for v := range vectors {
		t.load(mask, at(row, v*t.bytes).Idx(x, 1), value(v))
	}
	for i := range t.rows {
		address := at(weights[i/3], 0)
		if i%3 > 0 {
			address = address.Idx(stride, uint8(i%3))
		}
		t.emit("VBROADCASTS?", address, weight)
		for v := range vectors {
			t.emit("VFMADD231P?", value(v), weight, t.vector(i*vectors+v))
		}
	}
	for _, pointer := range weights {
		t.ADDQ(operand.U8(t.size), pointer)
	}
	t.ADDQ(operand.U8(sliceHeader), src)
	t.DECQ(left)
	t.JNZ(loop)
}
