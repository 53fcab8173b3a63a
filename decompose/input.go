package decompose

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// Columns32 is a matrix given as its columns, all of one length. Solve reads it
// and its transpose directly, as it does a mat.Dense.
type Columns32 [][]float32

// Dims returns the number of rows and columns.
func (c Columns32) Dims() (rows, cols int) {
	if len(c) == 0 {
		return 0, 0
	}
	return len(c[0]), len(c)
}

// At returns the entry in row i and column j.
func (c Columns32) At(i, j int) float64 { return float64(c[j][i]) }

// T returns the transpose, without copying.
func (c Columns32) T() mat.Matrix { return mat.Transpose{Matrix: c} }

// load copies m into tiles.
func (p *problem[T]) load(m mat.Matrix) error {
	flipped := false
	if transpose, ok := m.(mat.Transpose); ok {
		m, flipped = transpose.Matrix, true
	}
	if columns, ok := m.(Columns32); ok {
		return loadLines(p, columns, !flipped)
	}
	dense, ok := m.(*mat.Dense)
	if !ok {
		dense = mat.DenseCopyOf(m)
	}
	rows := make([][]float64, dense.RawMatrix().Rows)
	for i := range rows {
		rows[i] = dense.RawRowView(i)
	}
	return loadLines(p, rows, flipped)
}

// loadLines loads the caller's matrix from its columns or its rows.
func loadLines[T, S vec.Float](p *problem[T], lines [][]S, areColumns bool) error {
	if j := slices.IndexFunc(lines, func(line []S) bool { return len(line) != len(lines[0]) }); j >= 0 {
		return fmt.Errorf("column %d has %d entries, but column 0 has %d", j, len(lines[j]), len(lines[0]))
	}
	largest := largestEntry(lines, p.threads)
	if math.IsInf(largest, 0) {
		return infinityError(lines, areColumns)
	}
	_, exponent := math.Frexp(largest)
	p.unit = math.Ldexp(1, min(max(exponent, -1000), 1000))
	p.m = p.newPanel(p.cols)
	sums := p.pass(2, func(w *worker[T], t int) {
		from, to := p.span(t)
		fillTile(p.m[t], lines, from, to, areColumns != p.transposed, 1/p.unit)
		squares, observed := census(flat(p.m[t]))
		w.sums[0] += squares
		w.sums[1] += observed
	})
	p.norm, p.givenNorm, p.observed = math.Sqrt(sums[0]), math.Sqrt(sums[0]), sums[1]
	return nil
}

func largestEntry[S vec.Float](lines [][]S, threads int) float64 {
	largest := make([]float64, threads)
	parallel.For(threads, threads, func(_, part int) {
		var most float64
		for _, line := range lines[part*len(lines)/threads : (part+1)*len(lines)/threads] {
			most = max(most, magnitude(line))
		}
		largest[part] = most
	})
	return slices.Max(largest)
}

func infinityError[S vec.Float](lines [][]S, areColumns bool) error {
	infinite := func(x S) bool { return math.IsInf(float64(x), 0) }
	i := slices.IndexFunc(lines, func(line []S) bool { return slices.ContainsFunc(line, infinite) })
	j := slices.IndexFunc(lines[i], infinite)
	if areColumns {
		i, j = j, i
	}
	return fmt.Errorf("the entry at [%d, %d] is infinite: mark an unknown value with NaN", i, j)
}

func fillTile[T, S vec.Float](tile [][]T, lines [][]S, from, to int, areColumns bool, scale float64) {
	for j, column := range tile {
		if areColumns {
			for i, x := range lines[j][from:to] {
				column[i] = T(float64(x) * scale)
			}
		} else {
			for i, line := range lines[from:to] {
				column[i] = T(float64(line[j]) * scale)
			}
		}
		fill(column[to-from:], T(math.NaN()))
	}
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
