package decompose_test

import (
	"errors"
	"math"
	"testing"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/tools/planted"
)

func TestASolveKeepsWithinMaxMemory(t *testing.T) {
	const rows, cols, bytes = 1000, 120, 1000 * 120 * 8
	low, _ := planted.Matrix{Rows: rows, Cols: cols, Rank: 2}.Build()
	high, _ := planted.Matrix{Rows: rows, Cols: cols, Rank: 60}.Build()
	options := decompose.Options{Method: "pcp", MaxMemory: 6 * bytes}
	solve(t, low, options)
	if _, err := decompose.Solve(t.Context(), high, options); !errors.Is(err, decompose.ErrMemory) {
		t.Errorf("as the rank grows: got %v", err)
	}
	options.MaxMemory = 3 * bytes
	for _, shape := range [][2]int{{rows, cols}, {cols, rows}, {math.MaxInt, math.MaxInt}} {
		if err := options.ValidateFor(shape[0], shape[1]); !errors.Is(err, decompose.ErrMemory) {
			t.Errorf("%v: got %v", shape, err)
		}
	}
}
