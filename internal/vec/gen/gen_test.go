package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommittedOutputIsCurrent(t *testing.T) {
	for dir, forProducts := range map[string]bool{"..": true, "../internal/specimen": false} {
		generated, err := generate(dir, forProducts)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range generated {
			if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s/%s is out of date: run go generate (%v)", dir, name, err)
			}
		}
	}
}

// The import and the call of the wrapper cannot be resolved, which must not matter.
const frame = `package p; import "example.com/absent"; var global float32; var _ = absent.F(f)
func endless(x float32) float32 { return endless(x) }; func halve(n int) float32 { return float32(n / 2) }
//vec:kernel
func fGo(%s) (sum float64) { for i := range dst {
%s
}; return sum }`

const usualParams = "dst, x []float32, b []uint8, s float32, n int"

func generateFrom(t *testing.T, params, statement string) error {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "kernels.go"), fmt.Appendf(nil, frame, params, statement), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := generate(dir, false)
	return err
}

func TestPackageNeedNotTypeCheck(t *testing.T) {
	if err := generateFrom(t, usualParams, "dst[i] = vec.Abs(x[i]) * (1.0 / 3)"); err != nil {
		t.Error(err)
	}
}

func TestRefusalsNameLineAndCause(t *testing.T) {
	for _, c := range []struct{ params, statement, line, cause string }{
		{usualParams, "if s > 0 { dst[i] = 0 }", "5", "only assignments"},
		{usualParams, "dst[i] = global", "5", "global is outside the subset"},
		{usualParams, "dst[i] = float32(i)", "5", "i is not a float32 value"},
		{usualParams, "dst[i] = float32(sum)", "5", "sum is not a float32 value"},
		{usualParams, "dst[i] = x[i-1]", "5", "an index must be"},
		{usualParams, "dst[i] = x[3*i]", "5", "an index must be"},
		{usualParams, "dst[i] = x[0]", "5", "an index must be"},
		{usualParams, "dst[i] = x[i+n]", "5", "not a float32 value"},
		{usualParams, "dst[i] = dst[i+1]", "5", "past the end"},
		{usualParams, "dst[i] = float32(b[i] + b[i])", "5", "not a float32 value"},
		{usualParams, "dst[i] = endless(s)", "2", "not call itself"},
		{usualParams, "dst[i] = halve(3)", "2", "not a float32 value"},
		{usualParams, "s += x[i]", "5", "not a float variable of the loop"},
		{usualParams, "a := 3; dst[i] = float32(a / 2)", "5", "write float32(3)"},
		{usualParams, "x[2*i] = s", "5", "the pair"},
		{usualParams, "x[i+1] = x[i]", "4", "stored at one index and used at another"},
		{usualParams, "x[i] = x[int(s)]", "4", "stored at one index and used at another"},
		{usualParams, "b[i] = uint8(s)", "5", "vec.Byte"},
		{usualParams, "sum += float64(s) * float64(s)", "5", "want a call of float64"},
		{usualParams, "sum += float64(s); sum = max(sum, float64(s))", "5", "both a sum and a maximum"},
		{"dst []float32, x []float64", "", "4", "parameter x has type []float64"},
		{"dst, x []float64", "dst[i] = x[2*i]", "5", "need a float32 kernel"},
		{"dst, x []float64", "dst[i] = x[int(dst[i])]", "5", "a gather needs"},
	} {
		message := fmt.Sprint(generateFrom(t, c.params, c.statement))
		if !strings.Contains(message, "kernels.go:"+c.line+":") || !strings.Contains(message, c.cause) {
			t.Errorf("%s: got %q, want line %s and %q", c.statement, message, c.line, c.cause)
		}
	}
}
