package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"github.com/urfave/cli/v2"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/dataset/npyfile"
	"github.com/bgsplit/bgsplit/internal/memory"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

const decomposeVersion = 1

func decomposeCommand() *cli.Command {
	const category = "Solver"
	return &cli.Command{
		Name:      "decompose",
		Usage:     "split a NumPy matrix or frames into a low-rank L.npy and a sparse S.npy",
		ArgsUsage: "M.npy",
		Description: "M.npy holds floats or integers: a matrix, or frames of the shape\n" +
			"(frames, height, width). L and S have the same shape. NaN marks an unknown\n" +
			"entry, which L fills in. The default method is balanced, to a tolerance of\n" +
			"1e-8; for noisy data give a --tol near the noise's share of the matrix.",
		Flags: slices.Concat(outputFlags(), solverFlags(), []cli.Flag{
			positiveInt(category, "max-rank", "find a rank of at most `N`", "no limit"),
			positiveFloat(category, "outlier-share", "for gd, the share `X` of a row or column that may be outliers", "0.2, rising to 0.4"),
			positiveFloat(category, "sample-share", "for normc, the share `X` of the entries to read", "half, or 64 a row"),
			positiveInt(category, "frame-width", "for decolor, each column is a picture `N` entries wide", "the frames' width, or no neighbours"),
		}),
		Action: decomposeFile,
	}
}

func decomposeFile(c *cli.Context) error {
	args, err := arguments(c, "M.npy")
	if err != nil {
		return err
	}
	dir, err := outputDir(c)
	if err != nil {
		return err
	}
	options := solverOptions(c)
	options.MaxRank, options.FrameWidth = c.Int("max-rank"), c.Int("frame-width")
	options.OutlierShare, options.SampleShare = c.Float64("outlier-share"), c.Float64("sample-share")
	if err := options.Validate(); err != nil {
		return usagef("%w", err)
	}
	m, shape, err := readMatrix(args[0], &options)
	if err != nil {
		return err
	}
	// A refusal comes before the solve, but earlier results go only after it has succeeded.
	claim := func() error { return output.Claim(dir, c.Bool("overwrite"), []string{"L.npy", "S.npy"}, args[0]) }
	if !c.Bool("overwrite") {
		if err := claim(); err != nil {
			return err
		}
	}
	start := time.Now()
	result, err := decompose.Solve(c.Context, m, options)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	elapsed := time.Since(start)
	if err := claim(); err != nil {
		return err
	}
	if err := writeMatrix(dir, "L.npy", result.L(), shape); err != nil {
		return err
	}
	runtime.GC() // so that S takes the place of L in memory
	if err := writeMatrix(dir, "S.npy", result.S(), shape); err != nil {
		return err
	}
	return printSolve(c.App.Writer, options.WithDefaults(), result, elapsed)
}

// readMatrix fits the options to the file, and refuses it unread if it is too large to solve.
func readMatrix(path string, options *decompose.Options) (m mat.Matrix, shape []int, err error) {
	file, err := npyfile.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if shape = file.Shape(); len(shape) == 3 && options.Method == "decolor" {
		options.FrameWidth = cmp.Or(options.FrameWidth, shape[2])
	}
	room := memory.Room()
	if file.Memory() >= room {
		return nil, nil, fmt.Errorf("%s: %w: its values alone take %.3g GB, and there is room for %.3g GB",
			path, decompose.ErrMemory, float64(file.Memory())/1e9, float64(room)/1e9)
	}
	options.MaxMemory = room - file.Memory()
	if err := options.ValidateFor(file.Dims()); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	debug.SetMemoryLimit(min(room, debug.SetMemoryLimit(-1))) // or garbage could take as much again
	m, err = file.Matrix()
	return m, shape, err
}

func writeMatrix(dir, name string, m *mat.Dense, shape []int) error {
	return output.Write(filepath.Join(dir, name), func(w io.Writer) error { return npyfile.Write(w, m, shape) })
}

func printSolve(w io.Writer, options decompose.Options, r *decompose.Result, elapsed time.Duration) error {
	if !r.Converged() {
		warn(fmt.Sprintf("not converged (%v): the residual is %.2g and --tol is %g", r.Stop, r.Residual, options.Tol))
	}
	return json.NewEncoder(w).Encode(struct {
		Version    int     `json:"version"`
		Method     string  `json:"method"`
		Penalty    string  `json:"penalty,omitempty"`
		Seconds    float64 `json:"seconds"`
		Iterations int     `json:"iterations"`
		Rank       int     `json:"rank"`
		Converged  bool    `json:"converged"`
		Stop       string  `json:"stop"`
		Residual   float64 `json:"residual"`
	}{decomposeVersion, options.Method, options.Penalty, elapsed.Seconds(), r.Iterations, r.Rank(), r.Converged(), r.Stop.String(), r.Residual})
}
