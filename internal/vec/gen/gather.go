package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gather needs positions that are not negative. One too large to convert
// comes out as 1<<31, which the unsigned minimum also clamps.
func (r *routine) gather(p *param, position, out int) {
	indices, mask, dst := r.vector(scratch0), r.vector(scratch1), r.vector(out)
	r.VCVTTPS2DQ(r.vector(position), indices)
	r.VBROADCASTSS(r.argument(p.name+"Last"), mask)
	r.VPMINUD(mask, indices, indices)
	base, scattered, done := r.pointer(p), r.newLabel("scattered"), r.newLabel("gathered")
	r.gatherNearby(p, base, out, scattered)
	r.JMP(done)

	r.place(scattered)
	r.VXORPS(dst, dst, dst) // ends the wait for its last value
	src := at(base, 0).Idx(indices.(reg.Register), 4)
	if r.isa == avx2 {
		r.VPCMPEQD(mask, mask, mask)
		r.VGATHERDPS(mask, src, dst)
	} else {
		r.KXNORW(reg.K0, reg.K0, reg.K1)
		r.VGATHERDPS(src, reg.K1, dst)
	}
	r.place(done)
}

// gatherNearby permutes the two vectors that start at the first lane's index,
// which is several times quicker, unless another index lies outside them.
func (r *routine) gatherNearby(p *param, base reg.Register, out int, otherwise operand.LabelRef) {
	window, offsets, upper, dst := uint32(2*r.lanes()), r.vector(scratch1), r.vector(scratch2), r.vector(out)
	r.VMOVD(xmm(scratch0), counter.As32())
	r.ADDL(operand.U8(window-1), counter.As32())
	r.CMPL(counter.As32(), r.argument(p.name+"Last"))
	r.JHI(otherwise)
	r.VPBROADCASTD(xmm(scratch0), offsets)
	r.VPSUBD(offsets, r.vector(scratch0), offsets)
	if beyond := r.table(slices.Repeat([]uint32{-window}, r.lanes())...); r.isa == avx2 {
		r.VPTEST(beyond, offsets)
	} else {
		r.VPTESTMD(beyond, offsets, reg.K1)
		r.KORTESTW(reg.K1, reg.K1)
	}
	r.JNZ(otherwise)
	first := at(base, -4*int(window-1)).Idx(counter, 4)
	if r.isa == avx512 {
		r.VMOVUPS(first, dst)
		r.VPERMT2PS(first.Offset(r.bytes), offsets, dst)
		return
	}
	r.VPERMPS(first, offsets, dst)
	r.VPERMPS(first.Offset(r.bytes), offsets, upper)
	r.VPSLLD(operand.U8(28), offsets, offsets) // the bit that picks the vector becomes the sign
	r.VBLENDVPS(offsets, upper, dst, dst)
}
