package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sliceHeader is the size of a slice, and so the step from row to row of a [][]T.
const sliceHeader = 24

// tiles are the largest whose sums and operands all fit in registers.
var tiles = map[isa]struct{ affineRows, affineVectors, dotsRows, dotsColumns int }{
	avx2:   {4, 3, 3, 4},
	avx512: {6, 4, 6, 4},
}

// tile is the routine for one target and one shape of the result.
type tile struct {
	emitter
	rows, columns int // an Affine tile has rows only
}

// variant is the number by which package vec asks for the tile.
func (t tile) variant() int { return t.level<<12 | t.size<<8 | t.rows<<4 | t.columns }

// products generates the tiles of vec.Affine and vec.Dots. The tiles of each
// share one entry point, as a call through a table would make the caller's
// slices escape to the heap.
func products() (files, error) {
	a := newAssembly()
	var affine, dots []tile
	limits := []byte("\n// tiles holds the largest tile of each level.\nvar tiles = [...]struct{ affineRows, affineBytes, dotsRows, dotsColumns int }{\n")
	for _, set := range isas {
		most := tiles[set]
		limits = fmt.Appendf(limits, "%s: {%d, %d, %d, %d},\n", set.name, most.affineRows, most.affineVectors*set.bytes, most.dotsRows, most.dotsColumns)
		for _, size := range []int{4, 8} {
			e := emitter{a, target{set, size}}
			for rows := range most.affineRows {
				affine = append(affine, tile{e, rows + 1, 0})
			}
			for n := range most.dotsRows * most.dotsColumns {
				dots = append(dots, tile{e, n/most.dotsColumns + 1, n%most.dotsColumns + 1})
			}
		}
	}
	a.routine("affineTile", "func(variant int, dst, src *byte, terms int, weights, bias, floor *byte, fromByte, toByte int)")
	a.MOVQ(a.argument("variant"), reg.RAX)
	branch(affine, tile.affine)
	a.routine("dotsTile", "func(variant int, sums *byte, stride int, a, b *byte, fromByte, toByte int)")
	a.MOVQ(a.argument("variant"), reg.RAX)
	branch(dots, tile.dots)
	text, stubs, err := a.print("vec")
	return files{"tiles_amd64.s": text, "tiles_amd64.go": fmt.Appendf(stubs, "%s}\n", limits)}, err
}

// branch emits a binary search for the variant in AX, with a tile at each leaf.
func branch(sorted []tile, body func(tile)) {
	half := len(sorted) / 2
	t := sorted[half]
	if half == 0 {
		t.Commentf("%s, float%d, %d by %d", t.name, 8*t.size, t.rows, t.columns)
		body(t)
		t.VZEROUPPER()
		t.RET()
		return
	}
	upper := t.newLabel("variants")
	t.CMPQ(reg.RAX, operand.U32(t.variant()))
	t.JGE(upper)
	branch(sorted[:half], body)
	t.place(upper)
	branch(sorted[half:], body)
}

// ragged emits body for each vector from x up to toByte, with a mask of what lies before toByte.
func (t tile) ragged(x, pointer reg.Register, body func(mask operand.Mem)) {
	done := t.newLabel("done")
	loop := t.here("ragged")
	t.CMPQ(x, t.argument("toByte"))
	t.JGE(done)
	t.maskEdge(pointer)
	t.SUBQ(t.argument("toByte"), pointer)
	body(at(pointer, 0).Idx(x, 1))
	t.ADDQ(operand.U32(t.bytes), x)
	t.JMP(loop)
	t.place(done)
}
