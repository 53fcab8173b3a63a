package decompose_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
)

// table is a multiplication table with one wrong entry and one unknown.
func table() *mat.Dense {
	m := mat.NewDense(30, 20, nil)
	m.Apply(func(i, j int, _ float64) float64 { return float64((i + 1) * (j + 1)) }, m)
	m.Set(6, 7, 1000)
	m.Set(8, 8, math.NaN())
	return m
}

func ExampleSolve() {
	result, err := decompose.Solve(context.Background(), table(), decompose.Options{Method: "nonconvex"})
	if err != nil {
		log.Fatal(err)
	}
	l, s := result.L(), result.S()
	fmt.Printf("rank %d, %v\n", result.Rank(), result.Stop)
	fmt.Printf("7 x 8 = %.2f, and the entry was %.2f too high\n", l.At(6, 7), s.At(6, 7))
	fmt.Printf("9 x 9 = %.2f\n", l.At(8, 8))
	// Output:
	// rank 1, converged
	// 7 x 8 = 56.00, and the entry was 944.00 too high
	// 9 x 9 = 81.00
}

// steeperAfter charges half for that many singular values, and in full for the rest.
type steeperAfter int

func (n steeperAfter) Slope(i int, _ float64) float64 {
	if i < int(n) {
		return 0.5
	}
	return 1
}

func (n steeperAfter) Value(i int, x float64) float64 { return n.Slope(i, x) * x }

func (n steeperAfter) Prox(i int, b, tau float64) float64 { return max(b-tau*n.Slope(i, b), 0) }

func ExamplePenalty() {
	result, err := decompose.Solve(context.Background(), table(), decompose.Options{CustomPenalty: steeperAfter(1)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rank %d, 7 x 8 = %.2f\n", result.Rank(), result.L().At(6, 7))
	// Output: rank 1, 7 x 8 = 56.00
}

// rowMedian takes each row's median for L: in a video, each pixel's usual value.
type rowMedian struct{}

func (rowMedian) Split(_ context.Context, m mat.Matrix, _ decompose.Options) (decompose.Parts, error) {
	rows, cols := m.Dims()
	l := mat.NewDense(rows, cols, nil)
	for i := range rows {
		if seen := slices.DeleteFunc(mat.Row(nil, i, m), math.IsNaN); len(seen) > 0 {
			slices.Sort(seen)
			l.SetRow(i, slices.Repeat([]float64{seen[len(seen)/2]}, cols))
		}
	}
	return decompose.Parts{L: l}, nil
}

func ExampleSolver() {
	m := mat.NewDense(2, 4, []float64{
		3, 3, 90, 3,
		4, math.NaN(), 4, 4,
	})
	// For a video, set the same options as pipeline.Options.Solver.
	result, err := decompose.Solve(context.Background(), m, decompose.Options{CustomSolver: rowMedian{}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rank %d, singular value %.1f, %v\n", result.Rank(), result.Values[0], result.Stop)
	fmt.Println(result.L().RawRowView(1), result.S().RawRowView(0))
	// Output:
	// rank 1, singular value 10.0, converged
	// [4 4 4 4] [0 0 87 0]
}
