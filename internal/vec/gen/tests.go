package main

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
)

// testConstraint: the harness needs mmap, and at GOAMD64=v3 Go fuses the twin's multiply-adds.
const testConstraint = "unix && !amd64.v3"

// gatherLength is how many elements a test gives to gather from.
const gatherLength = "211"

// tests holds every kernel against its twin. It rewrites the syntax trees.
func tests(all []*kernel) string {
	copies := clampedCopies(all)
	var text strings.Builder
	for _, k := range all {
		fmt.Fprintf(&text, "\nfunc TestKernel%s%s(t *testing.T) {\n", strings.ToUpper(k.name[:1]), k.name[1:])
		for _, size := range k.sizes() {
			instance := ""
			if len(k.sizes()) > 1 {
				instance = fmt.Sprintf("[float%d]", 8*size)
			}
			fmt.Fprintf(&text, "vectest.Compare(t, vectest.Kernel{\nFast: %s,\nTwin: %s,\nNaN: %t,\nGathers: %t,\n",
				k.name+instance, k.twin.Name.Name+instance, !k.dropsNaN, k.gathers != nil)
			fmt.Fprintf(&text, "Lengths: func(n int) []int { return []int{%s} },\n})\n", strings.Join(k.testLengths(), ", "))
		}
		text.WriteString("}\n")
	}
	return text.String() + copies
}

func (k *kernel) testLengths() (lengths []string) {
	for _, p := range k.params {
		length := "n"
		if p.used() && p != k.ranged {
			length = p.needs("n", gatherLength)
		}
		lengths = append(lengths, length)
	}
	return lengths
}

// clampedCopies renames the twins that gather, with their helpers, and makes
// them clamp as the assembly does, since random input gives random indices.
func clampedCopies(all []*kernel) (text string) {
	var copied []*ast.FuncDecl
	renamed := map[string]bool{}
	for _, k := range all {
		if k.gathers == nil {
			continue
		}
		for _, gather := range k.gathers {
			call := gather.Index.(*ast.CallExpr)
			call.Fun, call.Args = ast.NewIdent("vectest.Clamp"), []ast.Expr{call.Args[0], gather.X}
		}
		for _, f := range slices.Concat([]*ast.FuncDecl{k.twin}, k.inlined) {
			if !renamed[f.Name.Name] {
				copied, renamed[f.Name.Name] = append(copied, f), true
			}
		}
	}
	for _, f := range copied {
		f.Doc = nil
		for n := range ast.Preorder(f) {
			if name, ok := n.(*ast.Ident); ok && renamed[name.Name] {
				name.Name += "Clamped"
			}
		}
		text += "\n" + sourceText(f) + "\n"
	}
	return text
}
