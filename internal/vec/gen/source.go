package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"iter"
	"path/filepath"
	"slices"
	"strings"
)

const kernelMark = "//vec:kernel"

// source is a package as far as it can be understood without its imports.
type source struct {
	name      string
	positions *token.FileSet
	info      types.Info
	functions map[string]*ast.FuncDecl
	marked    []*ast.FuncDecl
}

// refusal is the panic by which code outside the subset ends a translation.
type refusal struct{ error }

func (s *source) refuse(at ast.Node, format string, arguments ...any) {
	panic(refusal{fmt.Errorf("%v: %s", s.positions.Position(at.Pos()), fmt.Sprintf(format, arguments...))})
}

func readSource(dir string) (*source, error) {
	pkg, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	if len(pkg.CgoFiles) > 0 {
		return nil, fmt.Errorf("%s imports \"C\", and Go allows no assembly in such a package", filepath.Join(dir, pkg.CgoFiles[0]))
	}
	s := &source{name: pkg.Name, positions: token.NewFileSet(), functions: map[string]*ast.FuncDecl{}}
	var parsed []*ast.File
	for _, name := range pkg.GoFiles {
		if strings.HasPrefix(name, outputPrefix) {
			continue
		}
		file, err := parser.ParseFile(s.positions, filepath.Join(dir, name), nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, file)
		s.collect(file)
	}
	// Only the values of constants are wanted, and type errors elsewhere leave those intact.
	s.info.Types = map[ast.Expr]types.TypeAndValue{}
	config := types.Config{Importer: mathOnly{}, Error: func(error) {}}
	_, _ = config.Check(s.name, s.positions, parsed, &s.info)
	return s, nil
}

func (s *source) collect(file *ast.File) {
	for _, declaration := range file.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok || f.Body == nil {
			continue
		}
		if f.Recv == nil {
			s.functions[f.Name.Name] = f
		}
		if f.Doc != nil && slices.ContainsFunc(f.Doc.List, func(c *ast.Comment) bool { return c.Text == kernelMark }) {
			s.marked = append(s.marked, f)
		}
	}
}

// mathOnly imports package math, for its constants.
type mathOnly struct{}

func (mathOnly) Import(path string) (*types.Package, error) {
	if path != "math" {
		return nil, errors.ErrUnsupported
	}
	return importer.Default().Import(path)
}

// fields yields each name in a list of parameters or results, with its type.
func fields(list *ast.FieldList) iter.Seq2[*ast.Ident, string] {
	return func(yield func(*ast.Ident, string) bool) {
		if list == nil {
			return
		}
		for _, field := range list.List {
			for _, name := range field.Names {
				if !yield(name, types.ExprString(field.Type)) {
					return
				}
			}
		}
	}
}
