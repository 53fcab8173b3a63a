package decompose

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

const (
	// tileHeight keeps a tile of some hundred columns in the second-level cache.
	// It is no power of two, so the columns fall on different cache sets.
	tileHeight = 320
	// smallMatrix is the number of entries below which one core is the fastest.
	smallMatrix = 1 << 17
)

// A panel is a tall matrix cut into tiles of equal height: panel[tile][column][row].
type panel[T vec.Float] [][][]T

// flat is all of a tile whose columns were allocated together.
func flat[T vec.Float](tile [][]T) []T { return tile[0][:len(tile)*len(tile[0])] }

// grid returns count vectors of the given length, one after another in memory.
func grid[T vec.Float](count, length int) [][]T {
	return cut(make([]T, count*length), count, length)
}

func cut[T any](data []T, count, length int) [][]T {
	pieces := make([][]T, count)
	for i := range pieces {
		pieces[i] = data[i*length:][:length]
	}
	return pieces
}

// tiling cuts the rows into tiles, and spreads passes over them across the cores.
type tiling[T vec.Float] struct {
	rows, cols    int
	tiles, height int
	threads       int
	workers       []*worker[T]
	partial       [][]float64
}

// worker is one core's scratch space.
type worker[T vec.Float] struct {
	tile [][]T // cols columns
	rows [][]T // a few values for each row
	sums []float64
}

func newTiling[T vec.Float](rows, cols, threads int) tiling[T] {
	g := tiling[T]{rows: rows, cols: cols, threads: parallel.Workers(threads)}
	g.height = min(tileHeight, (rows+15)/16*16)
	g.tiles = (rows + g.height - 1) / g.height
	if rows*cols < smallMatrix {
		g.threads = 1
	}
	g.partial = make([][]float64, tileRuns(g.tiles))
	g.threads = min(g.threads, len(g.partial))
	for range g.threads {
		g.workers = append(g.workers, &worker[T]{tile: grid[T](cols, g.height), rows: grid[T](4, g.height)})
	}
	return g
}

// tileRuns is how many runs of tiles the sums are gathered by. It depends on
// the shape alone, so their rounding is the same on any number of cores.
func tileRuns(tiles int) int { return min(tiles, max(4, min(tiles/8, 128))) }

// newPanel returns a panel of zeros.
func (g *tiling[T]) newPanel(cols int) panel[T] {
	return cut(grid[T](g.tiles*cols, g.height), g.tiles, cols)
}

// widen adds columns to a until it has at least cols.
func (g *tiling[T]) widen(a panel[T], cols int) panel[T] {
	if a == nil {
		return g.newPanel(cols)
	}
	if missing := cols - len(a[0]); missing > 0 {
		for t, more := range g.newPanel(missing) {
			a[t] = append(slices.Clip(a[t]), more...)
		}
	}
	return a
}

// span is the rows of the matrix that tile t holds.
func (g *tiling[T]) span(t int) (from, to int) { return t * g.height, min((t+1)*g.height, g.rows) }

// pass visits every tile, and returns the totals of the count values that the
// visits add to w.sums.
func (g *tiling[T]) pass(count int, visit func(w *worker[T], t int)) []float64 {
	runs := len(g.partial)
	parallel.For(g.threads, runs, func(id, run int) {
		w := g.workers[id]
		g.partial[run] = append(g.partial[run][:0], make([]float64, count)...)
		w.sums = g.partial[run]
		for t := run * g.tiles / runs; t < (run+1)*g.tiles/runs; t++ {
			visit(w, t)
		}
	})
	totals := make([]float64, count)
	for _, sums := range g.partial {
		floats.Add(totals, sums)
	}
	return totals
}
