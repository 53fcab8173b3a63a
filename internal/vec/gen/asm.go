package main

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// assembly is a file of amd64 routines in the making.
type assembly struct {
	*build.Context
	tables map[string]operand.Mem
	labels int
}

func newAssembly() *assembly {
	return &assembly{Context: build.NewContext(), tables: map[string]operand.Mem{}}
}

// routine starts a function that keeps none of its pointers.
func (a *assembly) routine(name, signature string) {
	a.Function(name)
	a.Pragma("noescape")
	a.SignatureExpr(signature)
	a.labels = 0
}

// op emits an instruction by name, so that the name can follow the precision.
func (a *assembly) op(name string, operands ...operand.Op) {
	arguments := make([]reflect.Value, len(operands))
	for i, o := range operands {
		arguments[i] = reflect.ValueOf(o)
	}
	reflect.ValueOf(a.Context).MethodByName(name).Call(arguments)
}

func (a *assembly) argument(name string) operand.Mem { return must(a.Param(name).Resolve()).Addr }

func (a *assembly) newLabel(purpose string) operand.LabelRef {
	a.labels++
	return operand.LabelRef(fmt.Sprint(purpose, a.labels))
}

// here places a new label.
func (a *assembly) here(purpose string) operand.LabelRef {
	label := a.newLabel(purpose)
	a.place(label)
	return label
}

func (a *assembly) place(label operand.LabelRef) { a.Label(string(label)) }

// sweep emits body for each whole step from x up to end, and leaves x after the last.
func (a *assembly) sweep(x, last reg.Register, end operand.Mem, step int, body func()) {
	done := a.newLabel("swept")
	a.MOVQ(end, last)
	a.SUBQ(operand.U32(step), last)
	a.CMPQ(x, last)
	a.JG(done)
	loop := a.here("sweep")
	body()
	a.ADDQ(operand.U32(step), x)
	a.CMPQ(x, last)
	a.JLE(loop)
	a.place(done)
}

// table is read-only data, stored once however often it is asked for.
func (a *assembly) table(words ...uint32) operand.Mem {
	key := fmt.Sprint(words)
	if _, stored := a.tables[key]; !stored {
		a.tables[key] = a.StaticGlobal(fmt.Sprint("table", len(a.tables)))
		a.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, word := range words {
			a.AppendDatum(operand.U32(word))
		}
	}
	return a.tables[key]
}

// maskEdge points to where a run of set bytes turns into a run of clear ones:
// a vector loaded n bytes before it is a mask of n bytes.
func (a *assembly) maskEdge(pointer reg.Register) {
	const words = 64
	edge := slices.Concat(slices.Repeat([]uint32{1<<32 - 1}, words), make([]uint32, words))
	a.LEAQ(a.table(edge...).Offset(4*words), pointer)
}

// print gives the assembly and the Go declarations of its routines.
func (a *assembly) print(pkg string) (text, stubs []byte, err error) {
	file, err := a.Result()
	if err == nil {
		err = pass.Compile.Execute(file)
	}
	if err != nil {
		return nil, nil, err
	}
	config := printer.Config{Name: generatorName, Pkg: pkg}
	return must(printer.NewGoAsm(config).Print(file)), must(printer.NewStubs(config).Print(file)), nil
}

// must is for errors that only a fault in the generator can cause.
func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }
