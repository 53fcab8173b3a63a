package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

var compound = map[token.Token]token.Token{
	token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.SUB, token.MUL_ASSIGN: token.MUL, token.QUO_ASSIGN: token.QUO,
}

func (t *translator) statement(statement ast.Stmt) {
	if declaresConstants(statement) {
		return
	}
	s, ok := statement.(*ast.AssignStmt)
	if !ok || len(s.Lhs) != len(s.Rhs) {
		t.refuse(statement, "the loop may hold only assignments, with one value for each name")
	}
	switch p := t.paramNamed(s.Lhs[0]); {
	case p != nil && p.kind == result && s.Tok != token.DEFINE && len(s.Lhs) == 1:
		t.reduce(p, s)
	case s.Tok == token.DEFINE || s.Tok == token.ASSIGN:
		t.assign(s.Lhs, s.Rhs, s.Tok == token.DEFINE)
	case compound[s.Tok] != 0:
		t.assign(s.Lhs, []ast.Expr{&ast.BinaryExpr{X: s.Lhs[0], Op: compound[s.Tok], Y: s.Rhs[0]}}, false)
	default:
		t.refuse(s, "%s is outside the subset", s.Tok)
	}
}

// place is an element of a slice.
type place struct {
	slice *param
	index index
}

// assign evaluates both sides in full before it changes anything, as Go does.
func (t *translator) assign(left, right []ast.Expr, defines bool) {
	places, values := make([]place, len(left)), make([]any, len(left))
	for n := range left {
		element, stored := left[n].(*ast.IndexExpr)
		if !stored {
			values[n] = t.local(left[n], right[n], defines)
			continue
		}
		places[n] = t.place(element)
		if places[n].slice.kind == byteSlice {
			values[n] = t.byteValue(right[n])
		} else {
			values[n] = t.value(right[n])
		}
	}
	for n := 0; n < len(left); n++ {
		switch p := places[n]; {
		case p.slice == nil:
			t.scope[types.ExprString(left[n])] = values[n]
		case p.index.stride == 1:
			t.store(p, values[n].(*node), nil)
		case p.index.stride == 2 && n+1 < len(left) && places[n+1] == place{p.slice, index{2, p.index.offset + 1}}:
			t.store(p, values[n].(*node), values[n+1].(*node))
			n++
		default:
			t.refuse(left[n], "a store must be to s[i+c], or to the pair s[2*i+c], s[2*i+c+1]")
		}
	}
}

// local is the new meaning of a variable of the loop.
func (t *translator) local(name, e ast.Expr, defines bool) any {
	if !defines {
		if _, ok := t.scope[types.ExprString(name)].(*node); !ok {
			t.refuse(name, "%s is not a float variable of the loop", types.ExprString(name))
		}
		return t.value(e)
	}
	switch m := t.meaning(e).(type) {
	case constant.Value:
		if known := t.info.Types[e].Type; known == nil || known.String() != t.float {
			t.refuse(e, "write %s(%s) to give the constant the kernel's type", t.float, types.ExprString(e))
		}
		return t.asValue(e, m)
	case *param:
		return t.asValue(e, m)
	default:
		return m
	}
}

func (t *translator) store(p place, value, second *node) {
	p.slice.stored = append(p.slice.stored, p.index)
	if second != nil {
		p.slice.stored = append(p.slice.stored, index{2, p.index.offset + 1})
	}
	t.stores++
	t.steps = append(t.steps, &node{op: opStore, param: p.slice, index: p.index, args: [4]*node{value, second}})
}

// byteValue is vec.Byte, short of the truncation, which the store does.
func (t *translator) byteValue(e ast.Expr) *node {
	rounded := t.apply(opAdd, t.value(t.argumentsOf(e, "vec.Byte", 1)[0]), t.number(0.5))
	return t.apply(opMin, t.apply(opMax, rounded, t.number(0)), t.number(255))
}

func (t *translator) reduce(p *param, s *ast.AssignStmt) {
	op, term := opSum, s.Rhs[0]
	if s.Tok != token.ADD_ASSIGN {
		operands := t.argumentsOf(term, "max", 2)
		if s.Tok != token.ASSIGN || t.paramNamed(operands[0]) != p {
			t.refuse(s, "want %[1]s += float64(e) or %[1]s = max(%[1]s, float64(e))", p.name)
		}
		op, term = opPeak, operands[1]
	}
	if p.reduction != "" && p.reduction != op {
		t.refuse(s, "%s cannot be both a sum and a maximum", p.name)
	}
	if p.reduction = op; t.float != "float64" {
		term = t.argumentsOf(term, "float64", 1)[0]
	}
	t.steps = append(t.steps, &node{op: op, param: p, args: [4]*node{t.value(term)}})
}

// argumentsOf insists that e calls the named function.
func (t *translator) argumentsOf(e ast.Expr, function string, count int) []ast.Expr {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || types.ExprString(call.Fun) != function || len(call.Args) != count {
		t.refuse(e, "want a call of %s with %d argument(s)", function, count)
	}
	return call.Args
}
