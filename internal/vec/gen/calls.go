package main

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
)

// maxDepth stops helpers that call themselves.
const maxDepth = 50

func (t *translator) call(e *ast.CallExpr) any {
	name, _, _ := strings.Cut(types.ExprString(e.Fun), "[") // without type arguments
	if helper := t.functions[name]; helper != nil {
		return t.inline(e, helper)
	}
	switch arity := len(e.Args); {
	case arity == 1:
		return t.callOfOne(name, e.Args[0])
	case arity == 3 && name == "vec.If":
		return t.condition(e.Args[0])(t.value(e.Args[1]), t.value(e.Args[2]))
	case arity == 3 && name == "vec.Blend":
		a, b := t.value(e.Args[0]), t.value(e.Args[1])
		return t.apply(opAdd, a, t.apply(opMul, t.apply(opSub, b, a), t.value(e.Args[2])))
	case arity > 1 && (name == "min" || name == "max"):
		best := t.value(e.Args[0])
		for _, argument := range e.Args[1:] {
			best = t.extreme(map[string]operation{"min": opMin, "max": opMax}[name], best, t.value(argument))
		}
		return best
	}
	return nil
}

func (t *translator) callOfOne(name string, argument ast.Expr) any {
	switch name {
	case "vec.Abs":
		return t.apply(opAndNot, t.signBit(), t.value(argument))
	case "vec.Sqrt":
		return t.apply(opSqrt, t.value(argument))
	case "vec.Floor":
		return t.apply(opFloor, t.value(argument))
	}
	if name != t.float && t.scope[name] != (floatType{}) {
		return nil
	}
	m := t.meaning(argument)
	if element, ok := m.(byteElement); ok {
		return element.node
	}
	return t.asValue(argument, m)
}

// floatType is what a helper's type parameter stands for.
type floatType struct{}

func (t *translator) inline(call *ast.CallExpr, helper *ast.FuncDecl) any {
	var returned []ast.Expr
	if len(helper.Body.List) == 1 {
		if r, ok := helper.Body.List[0].(*ast.ReturnStmt); ok {
			returned = r.Results
		}
	}
	if len(returned) != 1 || len(call.Args) != helper.Type.Params.NumFields() || t.depth == maxDepth {
		t.refuse(call, "%s must consist of one `return e`, and not call itself", helper.Name)
	}
	outer := t.scope
	t.scope = t.bind(helper, call.Args)
	t.depth++
	defer func() { t.scope, t.depth = outer, t.depth-1 }()
	if !slices.Contains(t.inlined, helper) {
		t.inlined = append(t.inlined, helper)
	}
	return t.meaning(returned[0])
}

func (t *translator) bind(helper *ast.FuncDecl, arguments []ast.Expr) scope {
	inner := scope{}
	for name := range fields(helper.Type.TypeParams) {
		inner[name.Name] = floatType{}
	}
	for name, typeName := range fields(helper.Type.Params) {
		m := t.meaning(arguments[0])
		switch _, known := m.(constant.Value); {
		case !known:
		case typeName == "int":
			m, _ = asIndex(m)
		case typeName == t.float || inner[typeName] == floatType{}:
			m = t.asValue(arguments[0], m)
		default:
			t.refuse(name, "%s is neither an int nor a %s", name, t.float)
		}
		inner[name.Name], arguments = m, arguments[1:]
	}
	return inner
}
