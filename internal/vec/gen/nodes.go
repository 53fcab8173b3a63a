package main

import (
	"go/token"
	"math"
	"slices"
)

// intern adds a step, unless an equal one has already been taken.
func (t *translator) intern(n node) *node {
	n.varies = n.op == opLoad || n.op == opGather || slices.ContainsFunc(n.inputs(), func(n *node) bool { return n.varies })
	if t.nodes[n] == nil {
		t.nodes[n] = &n
		if !n.invariant() {
			t.steps = append(t.steps, &n)
		}
	}
	return t.nodes[n]
}

func (t *translator) number(value float64) *node {
	return t.intern(node{op: opConstant, bits32: math.Float32bits(float32(value)), bits64: math.Float64bits(value)})
}

func (t *translator) signBit() *node { return t.number(math.Copysign(0, -1)) }

func (t *translator) apply(op operation, inputs ...*node) *node {
	n := node{op: op, risky: op == opSqrt || op == opDiv || slices.ContainsFunc(inputs, func(n *node) bool { return n.risky })}
	copy(n.args[:], inputs)
	return t.intern(n)
}

func (t *translator) choose(predicate uint8, x, y, a, b *node) *node {
	return t.intern(node{op: opSelect, predicate: predicate, args: [4]*node{x, y, a, b}, risky: a.risky || b.risky})
}

// extreme is min or max. The instructions pass on a NaN only from their second
// operand, so the likelier NaN goes there, and only two risky operands cost extra.
func (t *translator) extreme(op operation, a, b *node) *node {
	if a.risky && b.risky {
		return t.choose(predicates[token.NEQ], a, a, a, t.apply(op, a, b))
	}
	if a.risky || !b.risky && !b.varies {
		a, b = b, a
	}
	t.dropsNaN = t.dropsNaN || a.varies
	return t.apply(op, a, b)
}
