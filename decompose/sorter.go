package decompose

import (
	"cmp"
	"math"

	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// bisections are the factors by which a search for a quantile moves. They reach
// nine decades either way, and end within 20% of it.
var bisections = [...]float64{0x1p16, 0x1p8, 0x1p4, 4, 2, math.Sqrt2, 1.19}

// levelTiles is how many tiles, evenly spaced, are enough to find a column's level.
const levelTiles = 64

// sorter is the sorting threshold: an entry of M − L is an outlier if it is
// among the largest of its row and among the largest of its column. It finds
// those levels by bisection on counts, which unlike sorting runs on vectors,
// and treats equal entries alike.
type sorter[T vec.Float] struct {
	*problem[T]
	share   float64
	quota   panel[T] // the outliers allowed in each row
	columns []T      // the level of each column
	sizes   [][]T    // a column's residuals, for each worker
}

func newSorter[T vec.Float](p *problem[T]) *sorter[T] {
	s := &sorter[T]{problem: p, quota: p.newPanel(1), columns: make([]T, p.cols), sizes: grid[T](p.threads, min(p.tiles, levelTiles)*p.height)}
	s.allow(cmp.Or(p.OutlierShare, 0.2))
	return s
}

// allow raises the share of each row and column that may be outliers.
func (s *sorter[T]) allow(more float64) {
	s.share += more
	s.pass(0, func(_ *worker[T], t int) {
		for _, column := range s.m[t] {
			tallyObserved(s.quota[t][0], column, T(more))
		}
	})
}

// firstLevel is where a search begins, far below an ordinary entry.
func (s *sorter[T]) firstLevel() float64 { return 3.7e-8 * s.size / math.Sqrt(s.observed) }

// measureColumns finds the level of each column of M − l.
func (s *sorter[T]) measureColumns(l *lowRank[T]) {
	parallel.For(s.threads, s.cols, func(id, j int) {
		column := lowRank[T]{l.left, l.values, collect(l.right, func(v []float64) []float64 { return v[j : j+1] })}
		build, all := column.builder(), s.sizes[id]
		pieces := cut(all, len(all)/s.height, s.height)
		for k, piece := range pieces {
			t := k * s.tiles / len(pieces)
			build(pieces[k:k+1], t)
			sizes(piece, piece, s.m[t][j])
		}
		quota, level := s.share*countAbove(all, -1), s.firstLevel()
		for _, factor := range bisections {
			level *= vec.If(countAbove(all, T(level)) > quota, factor, 1/factor)
		}
		s.columns[j] = T(level)
	})
}

// rowLevels finds the level of each row of a tile of M − L.
func (s *sorter[T]) rowLevels(w *worker[T], t int, residual []T) []T {
	level := w.rows[1]
	fill(level, T(s.firstLevel()))
	findLevels(level, w.rows[2], s.quota[t][0], cut(residual, s.cols, s.height), bisections[:])
	return level
}

// findLevels moves each level, by the given factors, toward the magnitude that
// its quota of the columns' entries in that row exceed. count is scratch space.
func findLevels[T vec.Float](level, count, quota []T, columns [][]T, factors []float64) {
	clear(count)
	for _, factor := range factors {
		for _, column := range columns {
			tally(count, level, column)
		}
		bisect(level, count, quota, T(factor))
	}
}

// inliers is the step that turns L into M − L − S.
func (s *sorter[T]) inliers(w *worker[T], t int, l []T) (squares float64) {
	subtractFrom(l, flat(s.m[t]))
	levels := s.rowLevels(w, t, l)
	for j, level := range s.columns {
		squares += trim(l[j*s.height:][:s.height], levels, level)
	}
	return squares
}

func (s *sorter[T]) split(w *worker[T], t int, residual []T) {
	levels, outliers := s.rowLevels(w, t, residual), w.rows[0]
	for j, column := range cut(residual, s.cols, s.height) {
		copy(outliers, column)
		trim(outliers, levels, s.columns[j])
		subtractFrom(outliers, column)
		copy(column, outliers)
	}
}
