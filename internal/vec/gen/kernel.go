package main

import (
	"go/ast"
	"slices"
)

// kernel is a marked function, reduced to the steps of one iteration.
type kernel struct {
	name     string
	twin     *ast.FuncDecl
	float    string // float32, float64 or the name of the type parameter
	params   []*param
	results  []*param
	ranged   *param  // what the loop ranges over
	steps    []*node // in program order
	seeksNaN bool    // the kernel compares a value with itself
	dropsNaN bool    // some min or max would not pass on a NaN from a slice

	gathers []*ast.IndexExpr
	inlined []*ast.FuncDecl
}

// sizes lists the element sizes that the kernel is compiled for.
func (k *kernel) sizes() []int {
	switch k.float {
	case "float32":
		return []int{4}
	case "float64":
		return []int{8}
	}
	return []int{4, 8}
}

type kind int

const (
	floatSlice kind = iota
	byteSlice
	scalar
	count
	result
)

// param is a parameter or a result.
type param struct {
	name           string
	kind           kind
	loaded, stored []index
	gathered       bool
	reduction      operation // of a result: opSum or opPeak
}

func (p *param) isSlice() bool { return p.kind == floatSlice || p.kind == byteSlice }

func (p *param) used() bool { return p.gathered || p.loaded != nil || p.stored != nil }

// reach is the furthest index of each stride at which the slice is used.
func (p *param) reach() []index {
	all := slices.Concat(p.loaded, p.stored)
	slices.SortFunc(all, func(a, b index) int {
		if a.stride != b.stride {
			return a.stride - b.stride
		}
		return b.offset - a.offset
	})
	return slices.CompactFunc(all, func(a, b index) bool { return a.stride == b.stride })
}

// index is stride*i + offset.
type index struct{ stride, offset int }

// operation is a step of its own kind, or else the name of a single instruction.
type operation string

const (
	opConstant operation = "constant"
	opScalar   operation = "scalar"
	opLoad     operation = "load"
	opGather   operation = "gather"
	opStore    operation = "store"
	opSum      operation = "sum"
	opPeak     operation = "peak"
	opFloor    operation = "floor"
	opSelect   operation = "select" // args[2] where args[0] and args[1] meet the predicate, else args[3]

	opAdd    operation = "VADDP?"
	opSub    operation = "VSUBP?"
	opMul    operation = "VMULP?"
	opDiv    operation = "VDIVP?"
	opMin    operation = "VMINP?"
	opMax    operation = "VMAXP?"
	opSqrt   operation = "VSQRTP?"
	opXor    operation = "VXORP?"
	opAndNot operation = "VANDNP?"
)

// node is a value or an effect. Equal nodes are computed once.
type node struct {
	op        operation
	args      [4]*node
	param     *param
	index     index
	predicate uint8
	bits32    uint32 // of a constant
	bits64    uint64
	stores    int  // before a load; slices may be the same, so no load is reused after a store
	varies    bool // depends on a slice
	risky     bool // may be NaN although the inputs are finite
}

func (n *node) inputs() []*node {
	if end := slices.Index(n.args[:], nil); end >= 0 {
		return n.args[:end]
	}
	return n.args[:]
}

func (n *node) invariant() bool { return n.op == opConstant || n.op == opScalar }

func (n *node) hasValue() bool { return n.op != opStore && n.op != opSum && n.op != opPeak }
