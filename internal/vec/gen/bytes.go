package main

import (
	"github.com/mmcloughlin/avo/operand"
)

// firstByte is the byte that a step touches in lane 0.
func (r *routine) firstByte(step *node) operand.Mem {
	base := r.pointer(step.param)
	if step.index.stride == 3 {
		r.LEAQ(at(base, 0).Idx(loopIndex, 2), address)
		base = address
	}
	return at(base, step.index.offset).Idx(loopIndex, 1)
}

// copyPartial copies the bytes of the lanes in use. AVX2 has no masks for
// bytes, so a partial iteration works on a copy on the stack.
func (r *routine) copyPartial(src, dst operand.Mem, stride int) {
	r.IMUL3Q(operand.I32(-stride), loopLimit, counter)
	loop := r.here("copy")
	r.MOVB(src.Offset(-stride).Idx(counter, 1), byteTemp)
	r.MOVB(byteTemp, dst.Offset(-stride).Idx(counter, 1))
	r.SUBQ(operand.U8(stride), counter)
	r.JNZ(loop)
}

func (r *routine) loadBytes(step *node, out int) {
	src := r.firstByte(step)
	if r.partial {
		r.LEAQ(src, address)
		src = r.byteBuffer()
		r.copyPartial(at(address, 0), src, step.index.stride)
	}
	if step.index.stride == 3 {
		r.loadEveryThird(src, out)
	} else {
		r.VPMOVZXBD(src, r.vector(out))
	}
	r.VCVTDQ2PS(r.vector(out), r.vector(out))
}

// loadEveryThird fills each four lanes from 16 bytes. The last 16 start early
// so as to end on the last byte that is wanted.
func (r *routine) loadEveryThird(src operand.Mem, out int) {
	const clearUpperBytes = 0x80808000
	var picks []uint32
	for lane := 0; lane < r.lanes(); lane += 4 {
		start := min(3*lane, 3*r.lanes()-2-16)
		if lane == 0 {
			r.VMOVUPS(src, xmm(out))
		} else {
			insert := map[isa]string{avx2: "VINSERTF128", avx512: "VINSERTF32X4"}[r.isa]
			r.emit(insert, operand.U8(lane/4), src.Offset(start), r.vector(out), r.vector(out))
		}
		for n := range 4 {
			picks = append(picks, clearUpperBytes|uint32(3*(lane+n)-start))
		}
	}
	r.VPSHUFB(r.table(picks...), r.vector(out), r.vector(out))
}

func (r *routine) storeBytes(step *node, in int) {
	dst := r.firstByte(step)
	if r.partial {
		r.LEAQ(dst, address)
		dst = r.byteBuffer()
		defer r.copyPartial(dst, at(address, 0), 1)
	}
	r.VCVTTPS2DQ(r.vector(in), r.vector(scratch0))
	if r.isa == avx512 {
		r.VPMOVDB(r.vector(scratch0), dst)
		return
	}
	r.VEXTRACTI128(operand.U8(1), r.vector(scratch0), xmm(scratch1))
	r.VPACKUSDW(xmm(scratch1), xmm(scratch0), xmm(scratch0))
	r.VPACKUSWB(xmm(scratch0), xmm(scratch0), xmm(scratch0))
	r.VMOVQ(xmm(scratch0), dst)
}

func (r *routine) byteBuffer() operand.Mem { return r.AllocLocal(3 * r.lanes()) }
