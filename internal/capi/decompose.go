package main

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/memory"
)

// split sets l and s from m, all float64 of one shape: a matrix, or frames that
// are its columns. It gives a warning if the solve did not converge.
func split(keywords string, m, l, s array) (warning string, err error) {
	options := decompose.Options{MaxMemory: memory.Room()}
	if err := readOptions(keywords, &options); err != nil {
		return "", err
	}
	if len(m.shape) != 2 && len(m.shape) != 3 {
		return "", fmt.Errorf("the array has %d dimensions: it must be a matrix, or frames x height x width", len(m.shape))
	}
	if m.size() == 0 {
		return "", fmt.Errorf("the array is empty: its shape is %v", m.shape)
	}
	stored := func(a array) *mat.Dense { return mat.NewDense(m.shape[0], m.size()/m.shape[0], a.floats()) }
	turn := func(matrix mat.Matrix) mat.Matrix { return matrix }
	if len(m.shape) == 3 {
		turn = mat.Matrix.T
		if options.Method == "decolor" {
			options.FrameWidth = m.shape[2]
		}
	}
	result, err := decompose.Solve(context.Background(), turn(stored(m)), options)
	if err != nil {
		return "", err
	}
	stored(l).Copy(turn(result.L()))
	stored(s).Copy(turn(result.S()))
	if !result.Converged() {
		warning = fmt.Sprintf("the solve stopped after %d iterations without converging: %v", result.Iterations, result.Stop)
	}
	return warning, nil
}
