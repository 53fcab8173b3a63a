package decompose

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// orthonormalize returns the combinations of some vectors that Gram-Schmidt
// makes, given their Gram matrix. One that adds less than a share tiny of its
// squared length to those before it gets zeros.
func orthonormalize(gram [][]float64, tiny float64) [][]float64 {
	mix := grid[float64](len(gram), len(gram))
	for k, row := range mix {
		row[k] = 1
		rest := gram[k][k]
		for i, earlier := range mix[:k] {
			along := floats.Dot(earlier[:i+1], gram[k][:i+1])
			floats.AddScaled(row[:i+1], -along, earlier[:i+1])
			rest -= along * along
		}
		if rest > tiny*gram[k][k] {
			floats.Scale(1/math.Sqrt(rest), row)
		} else {
			clear(row)
		}
	}
	return mix
}

// gramBand is how many rows of a Gram matrix are taken at once, from the diagonal on.
const gramBand = 12

// addGram adds the upper half of the Gram matrix of some columns to sums, band by band.
func addGram[T vec.Float](sums []float64, columns [][]T) {
	n := len(columns)
	for from := 0; from < n; from += gramBand {
		vec.Dots(sums[from*n:], columns[from:min(from+gramBand, n)], columns[from:], 0, len(columns[0]))
	}
}

func unpackGram(sums []float64, n int) [][]float64 {
	gram := grid[float64](n, n)
	for i := range n {
		from := i - i%gramBand
		row := sums[from*n+(i-from)*(n-from):]
		for j := i; j < n; j++ {
			gram[i][j], gram[j][i] = row[j-from], row[j-from]
		}
	}
	return gram
}
