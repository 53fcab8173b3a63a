package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
)

// condition picks a where it holds and b elsewhere. As a function it needs no
// register, and && and || become nested choices.
type condition func(a, b *node) *node

var (
	arithmetic = map[token.Token]operation{token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul, token.QUO: opDiv}

	// predicates are those of VCMPPS that treat NaN as Go does.
	predicates = map[token.Token]uint8{token.EQL: 0x00, token.NEQ: 0x04, token.LSS: 0x11, token.LEQ: 0x12, token.GEQ: 0x1d, token.GTR: 0x1e}
)

// meaning translates an expression to anything that a scope can hold, or to a constant.Value.
func (t *translator) meaning(e ast.Expr) any {
	if known := t.info.Types[e].Value; known != nil && constant.ToFloat(known).Kind() == constant.Float {
		return known
	}
	var m any
	switch e := e.(type) {
	case *ast.ParenExpr:
		m = t.meaning(e.X)
	case *ast.Ident:
		m = t.scope[e.Name]
	case *ast.UnaryExpr:
		m = t.unary(e)
	case *ast.BinaryExpr:
		m = t.binary(e)
	case *ast.IndexExpr:
		m = t.element(e)
	case *ast.CallExpr:
		m = t.call(e)
	}
	if m == nil {
		t.refuse(e, "%s is outside the subset", types.ExprString(e))
	}
	return m
}

func (t *translator) value(e ast.Expr) *node { return t.asValue(e, t.meaning(e)) }

func (t *translator) asValue(e ast.Expr, meaning any) *node {
	switch m := meaning.(type) {
	case *node:
		return m
	case constant.Value:
		single, _ := constant.Float32Val(m)
		double, _ := constant.Float64Val(m)
		return t.intern(node{op: opConstant, bits32: math.Float32bits(single), bits64: math.Float64bits(double)})
	case *param:
		if m.kind == scalar {
			return t.intern(node{op: opScalar, param: m})
		}
	}
	t.refuse(e, "%s is not a %s value", types.ExprString(e), t.float)
	return nil
}

func (t *translator) condition(e ast.Expr) condition {
	c, ok := t.meaning(e).(condition)
	if !ok {
		t.refuse(e, "%s is not a comparison", types.ExprString(e))
	}
	return c
}

func (t *translator) unary(e *ast.UnaryExpr) any {
	switch e.Op {
	case token.SUB:
		return t.apply(opXor, t.signBit(), t.value(e.X))
	case token.NOT:
		c := t.condition(e.X)
		return condition(func(a, b *node) *node { return c(b, a) })
	}
	return nil
}

func (t *translator) binary(e *ast.BinaryExpr) any {
	if e.Op == token.LAND || e.Op == token.LOR {
		first, second := t.condition(e.X), t.condition(e.Y)
		if e.Op == token.LAND {
			return condition(func(a, b *node) *node { return first(second(a, b), b) })
		}
		return condition(func(a, b *node) *node { return first(a, second(a, b)) })
	}
	left, right := t.meaning(e.X), t.meaning(e.Y)
	if x, ok := combineIndices(e.Op, left, right); ok {
		return x
	}
	x, y := t.asValue(e.X, left), t.asValue(e.Y, right)
	if predicate, ok := predicates[e.Op]; ok {
		return condition(func(a, b *node) *node { return t.choose(predicate, x, y, a, b) })
	}
	if op, ok := arithmetic[e.Op]; ok {
		return t.apply(op, x, y)
	}
	return nil
}

// combineIndices does arithmetic on the loop variable and whole constants.
func combineIndices(op token.Token, left, right any) (index, bool) {
	a, isLeft := asIndex(left)
	b, isRight := asIndex(right)
	switch {
	case !isLeft || !isRight:
	case op == token.ADD:
		return index{a.stride + b.stride, a.offset + b.offset}, true
	case op == token.SUB:
		return index{a.stride - b.stride, a.offset - b.offset}, true
	case op == token.MUL && a.stride*b.stride == 0:
		return index{a.stride*b.offset + b.stride*a.offset, a.offset * b.offset}, true
	}
	return index{}, false
}

func asIndex(meaning any) (index, bool) {
	if known, ok := meaning.(constant.Value); ok {
		offset, exact := constant.Int64Val(constant.ToInt(known))
		return index{offset: int(offset)}, exact
	}
	x, ok := meaning.(index)
	return x, ok
}

// byteElement is a loaded byte, which is of use only to float32().
type byteElement struct{ *node }

func (t *translator) element(e *ast.IndexExpr) any {
	if call, ok := e.Index.(*ast.CallExpr); ok && types.ExprString(call.Fun) == "int" {
		return t.gather(e, t.value(call.Args[0]))
	}
	p := t.place(e)
	p.slice.loaded = append(p.slice.loaded, p.index)
	loaded := t.intern(node{op: opLoad, param: p.slice, index: p.index, stores: t.stores, risky: t.seeksNaN})
	if p.slice.kind == byteSlice {
		return byteElement{loaded}
	}
	return loaded
}

func (t *translator) place(e *ast.IndexExpr) place {
	const maxOffset = 1 << 24
	p := t.paramNamed(e.X)
	x, ok := asIndex(t.meaning(e.Index))
	switch {
	case p == nil || !p.isSlice():
		t.refuse(e, "%s is not a slice parameter", types.ExprString(e.X))
	case t.float != "float32" && (p.kind == byteSlice || x.stride > 1):
		t.refuse(e, "bytes and strides need a float32 kernel")
	case !ok || x.offset < 0 || x.offset > maxOffset || x.stride != 1 && x.stride != map[kind]int{floatSlice: 2, byteSlice: 3}[p.kind]:
		t.refuse(e, "an index must be i+c, 2*i+c into floats or 3*i+c into bytes, with a constant c ≥ 0")
	case p == t.ranged && x != index{stride: 1}:
		t.refuse(e, "%s runs past the end of the slice that the loop ranges over", types.ExprString(e))
	}
	return place{p, x}
}

func (t *translator) gather(e *ast.IndexExpr, position *node) *node {
	p := t.paramNamed(e.X)
	if p == nil || p.kind != floatSlice || t.float != "float32" {
		t.refuse(e, "a gather needs a []float32 parameter")
	}
	p.gathered, t.gathers = true, append(t.gathers, e)
	// The maximum gives its second operand for NaN, so that reads element 0 too.
	position = t.apply(opMax, position, t.number(0))
	return t.intern(node{op: opGather, param: p, args: [4]*node{position}, stores: t.stores, risky: t.seeksNaN})
}
