package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// maxResults leaves AVX2 enough registers for the widest step.
const maxResults = 9

// scope says what each name stands for: a *node, an index, a condition or a *param.
type scope map[string]any

// translator turns a marked function into a kernel.
type translator struct {
	*source
	*kernel
	scope  scope
	nodes  map[node]*node
	stores int
	depth  int // of inlining
}

func translate(s *source, f *ast.FuncDecl) (k *kernel, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	name, ok := strings.CutSuffix(f.Name.Name, "Go")
	if !ok || name == "" || f.Recv != nil {
		s.refuse(f, "a kernel is a function whose name ends in Go")
	}
	k = &kernel{name: name, twin: f, seeksNaN: s.comparesWithItself(f, map[*ast.FuncDecl]bool{})}
	t := &translator{source: s, kernel: k, scope: scope{}, nodes: map[node]*node{}}
	t.signature(f.Type)
	t.body(f.Body)
	t.checkIndependence()
	return k, nil
}

func (t *translator) signature(f *ast.FuncType) {
	for name, typeName := range fields(f.Params) {
		p := &param{name: name.Name}
		element, isSlice := strings.CutPrefix(typeName, "[]")
		switch {
		case typeName == "int":
			p.kind = count
		case typeName == "[]uint8" || typeName == "[]byte":
			p.kind = byteSlice
		case !t.adoptFloat(element):
			t.refuse(name, "parameter %s has type %s: want int, []uint8, or one float type and slices of it", name, typeName)
		case !isSlice:
			p.kind = scalar
		}
		t.params, t.scope[p.name] = append(t.params, p), p
	}
	t.adoptFloat("float32")
	for name, typeName := range fields(f.Results) {
		if typeName == "float64" {
			p := &param{name: name.Name, kind: result}
			t.results, t.scope[p.name] = append(t.results, p), p
		}
	}
	if len(t.params) != f.Params.NumFields() || t.scope["_"] != nil {
		t.refuse(f, "every parameter needs a name")
	}
	if len(t.results) != f.Results.NumFields() || len(t.results) > maxResults {
		t.refuse(f, "results must be named float64 values, at most %d", maxResults)
	}
}

// adoptFloat takes the first float type it is shown as the kernel's, and reports whether this one is it.
func (t *translator) adoptFloat(name string) bool {
	if t.float == "" && (name == "float32" || name == "float64" || isTypeParameter(t.twin, name)) {
		t.float = name
	}
	return name == t.float
}

func isTypeParameter(f *ast.FuncDecl, name string) bool {
	for parameter := range fields(f.Type.TypeParams) {
		if parameter.Name == name {
			return true
		}
	}
	return false
}

func (t *translator) body(block *ast.BlockStmt) {
	for _, statement := range block.List {
		loop, isLoop := statement.(*ast.RangeStmt)
		switch {
		case isLoop && t.ranged == nil:
			t.loop(loop)
		case declaresConstants(statement), t.ranged != nil && t.returnsResults(statement):
		default:
			t.refuse(statement, "the body must be one range loop and a return of the named results")
		}
	}
	if t.ranged == nil {
		t.refuse(block, "the body has no range loop")
	}
}

func declaresConstants(statement ast.Stmt) bool {
	declaration, ok := statement.(*ast.DeclStmt)
	return ok && declaration.Decl.(*ast.GenDecl).Tok == token.CONST
}

func (t *translator) returnsResults(statement ast.Stmt) bool {
	r, ok := statement.(*ast.ReturnStmt)
	return ok && (r.Results == nil ||
		slices.EqualFunc(r.Results, t.results, func(e ast.Expr, p *param) bool { return types.ExprString(e) == p.name }))
}

func (t *translator) loop(loop *ast.RangeStmt) {
	t.ranged = t.paramNamed(loop.X)
	if loop.Tok != token.DEFINE || loop.Value != nil || t.ranged == nil || !t.ranged.isSlice() && t.ranged.kind != count {
		t.refuse(loop, "the loop must be: for i := range <slice or int parameter>")
	}
	t.scope[types.ExprString(loop.Key)] = index{stride: 1}
	for _, statement := range loop.Body.List {
		t.statement(statement)
	}
}

// paramNamed is nil unless e is a parameter or a result.
func (t *translator) paramNamed(e ast.Expr) *param {
	p, _ := t.scope[types.ExprString(e)].(*param)
	return p
}

// checkIndependence refuses iterations that could see each other's stores, since lanes run at once.
func (t *translator) checkIndependence() {
	for _, p := range t.params {
		if len(p.stored) == 0 {
			continue
		}
		first := p.stored[0]
		foreign := func(x index) bool {
			return x.stride != first.stride || x.offset < first.offset || x.offset >= first.offset+first.stride
		}
		if p.gathered || slices.ContainsFunc(slices.Concat(p.loaded, p.stored), foreign) {
			t.refuse(t.twin, "%s is stored at one index and used at another", p.name)
		}
	}
}

// comparesWithItself reports whether f or a function it calls looks for NaN.
func (s *source) comparesWithItself(f *ast.FuncDecl, seen map[*ast.FuncDecl]bool) (found bool) {
	if f == nil || seen[f] {
		return false
	}
	seen[f] = true
	for n := range ast.Preorder(f.Body) {
		switch n := n.(type) {
		case *ast.BinaryExpr:
			found = found || (n.Op == token.NEQ || n.Op == token.EQL) && types.ExprString(n.X) == types.ExprString(n.Y)
		case *ast.Ident:
			found = found || s.comparesWithItself(s.functions[n.Name], seen)
		}
	}
	return found
}
