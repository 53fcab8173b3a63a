package cli

import (
	"errors"
	"maps"
	"math"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/dataset/npyfile"
	"github.com/bgsplit/bgsplit/internal/tools/planted"
)

func TestMatrixScripts(t *testing.T) {
	m, l := planted.Matrix{Rows: 100, Cols: 400, Rank: 3, Outliers: 0.05, Missing: 0.1, Size: 10}.Build()
	var s mat.Dense
	s.Apply(func(i, j int, x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return x - l.At(i, j)
	}, m)
	files := map[string]*mat.Dense{"M.npy": m, "wantL.npy": l, "wantS.npy": &s, "inf.npy": mat.NewDense(1, 2, []float64{1, math.Inf(1)})}

	commands := maps.Clone(scriptCommands)
	commands["near"] = near
	testscript.Run(t, testscript.Params{Dir: "testdata/matrix", Cmds: commands, Setup: func(env *testscript.Env) error {
		for name, matrix := range files {
			rows, cols := matrix.Dims()
			if err := writeMatrix(env.WorkDir, name, matrix, []int{rows, cols}); err != nil {
				return err
			}
		}
		return errors.Join(
			writeMatrix(env.WorkDir, "frames.npy", m, []int{400, 5, 20}),
			writeMatrix(env.WorkDir, "scaled.npy", scaleColumns(m), []int{100, 400}),
			writeMatrix(env.WorkDir, "scaledL.npy", scaleColumns(l), []int{100, 400}),
		)
	}})
}

// scaleColumns makes three columns thirty times as large.
func scaleColumns(m *mat.Dense) *mat.Dense {
	scaled := mat.DenseCopyOf(m)
	large := scaled.Slice(0, m.RawMatrix().Rows, 0, 3).(*mat.Dense)
	large.Scale(30, large)
	return scaled
}

// near GOT WANT checks that two .npy files agree to five digits.
func near(ts *testscript.TestScript, _ bool, args []string) {
	got, err := npyfile.Read(ts.MkAbs(args[0]))
	ts.Check(err)
	want, err := npyfile.Read(ts.MkAbs(args[1]))
	ts.Check(err)
	if e := planted.Error(got, want); e > 1e-5 || math.IsNaN(e) {
		ts.Fatalf("%s is off by %.1e", args[0], e)
	}
}
