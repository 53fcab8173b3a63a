package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (r *routine) pointer(p *param) reg.Register {
	if n := slices.Index(r.sliceParams, p); n < len(pointers) {
		return pointers[n]
	}
	r.MOVQ(r.argument(p.name+"Arg"), address)
	return address
}

// mask selects the first stride*(lanes in use)-skipped elements. It is nil in a whole iteration.
func (r *routine) mask(stride, skipped int) *operand.Mem {
	if !r.partial {
		return nil
	}
	return new(at(edge, skipped*r.size).Idx(loopLimit, uint8(stride*r.size)))
}

// first is the element that a load or store of floats touches in lane 0.
func (r *routine) first(step *node) operand.Mem {
	return at(r.pointer(step.param), step.index.offset*r.size).Idx(loopIndex, uint8(step.index.stride*r.size))
}

func (r *routine) loadElements(step *node, out int) {
	switch {
	case step.param.kind == byteSlice:
		r.loadBytes(step, out)
	case step.index.stride == 2:
		r.loadAlternate(r.first(step), out)
	default:
		r.load(r.mask(1, 0), r.first(step), r.vector(out))
	}
}

func (r *routine) storeElements(step *node, in []int) {
	switch {
	case step.param.kind == byteSlice:
		r.storeBytes(step, in[0])
	case step.index.stride == 2:
		r.storePairs(r.first(step), in[0], in[1])
	default:
		r.store(r.mask(1, 0), r.vector(in[0]), r.first(step), r.vector(scratch0))
	}
}

// shuffledOrder lists, lane by lane, which of the pairs in two vectors a shuffle
// or an unpack of them deals with: these work within 16 bytes.
func (r *routine) shuffledOrder() []uint32 {
	order := make([]uint32, r.lanes())
	for lane := range order {
		order[lane] = uint32(lane/4*2 + lane%2 + lane%4/2*len(order)/2)
	}
	return order
}

// loadAlternate reads every second float. The upper vector starts one early so
// as to end on the last float that is wanted.
func (r *routine) loadAlternate(src operand.Mem, out int) {
	const evenThenOdd = operand.U8(0b11_01_10_00)
	order, inverse := r.shuffledOrder(), make([]uint32, r.lanes())
	for lane, pair := range order {
		inverse[pair] = uint32(lane)
	}
	low, high := r.vector(out), r.vector(scratch0)
	r.load(r.mask(2, 1), src, low)
	r.load(r.mask(2, r.lanes()), src.Offset(r.bytes-r.size), high)
	r.VSHUFPS(evenThenOdd, high, low, low)
	r.VMOVUPS(r.table(inverse...), r.vector(scratch1))
	r.VPERMPS(low, r.vector(scratch1), low)
}

func (r *routine) storePairs(dst operand.Mem, even, odd int) {
	first, second, both := r.vector(scratch0), r.vector(scratch1), r.vector(scratch2)
	r.VMOVUPS(r.table(r.shuffledOrder()...), second)
	r.VPERMPS(r.vector(even), second, first)
	r.VPERMPS(r.vector(odd), second, second)
	r.VUNPCKLPS(second, first, both)
	r.VUNPCKHPS(second, first, first)
	r.store(r.mask(2, 0), both, dst, second)
	r.store(r.mask(2, r.lanes()), first, dst.Offset(r.bytes), second)
}
