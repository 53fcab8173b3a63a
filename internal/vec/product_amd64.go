package vec

import "iter"

// Sizes in bytes that keep the operands of a tile in cache.
const (
	affineStrip = 24 << 10  // of all src rows, read again for each tile of dst rows
	dotsRun     = 4 << 10   // of one row; also bounds the rounding of a sum
	dotsPanel   = 256 << 10 // of the b rows, read again for each tile of a rows
)

// noBias is zero in either precision.
var noBias [8]float64

// variant numbers the routine for a tile of the given shape, as the generator does.
func variant[T Float](rows, columns int) int {
	return int(path)<<12 | Size[T]()<<8 | rows<<4 | columns
}

// pieces cuts n into the fewest pieces of at most limit, as start and size. The
// last two are evened out, because a thin tile is slow.
func pieces(n, limit int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < n; {
			size := min(n-start, limit)
			if left := n - start; left > limit && left < 2*limit {
				size = (left + 1) / 2
			}
			if !yield(start, size) {
				return
			}
			start += size
		}
	}
}

func affineVector[T Float](dst, src [][]T, weights, bias []T, floor T, from, to int) {
	size, terms, tile := Size[T](), len(src), tiles[path]
	strip := to - from
	if len(dst) > tile.affineRows {
		strip = max(1, affineStrip/(terms*tile.affineBytes)) * tile.affineBytes / size
	}
	for ; from < to; from += strip {
		for i, rows := range pieces(len(dst), tile.affineRows) {
			start := Address(noBias[:], rows)
			if bias != nil {
				start = Address(bias[i:], rows)
			}
			affineTile(variant[T](rows, 0), Address(dst[i:], rows), Address(src, terms), terms,
				Address(weights[i*terms:], rows*terms), start, Address([]T{floor}, 1), from*size, min(from+strip, to)*size)
		}
	}
}

func dotsVector[T Float](sums []float64, a, b [][]T, from, to int) {
	const panel = dotsPanel / dotsRun
	for run := dotsRun / Size[T](); from < to; from += run {
		for j := 0; j < len(b); j += panel {
			dotsOfPanel(sums[j:], len(b), a, b[j:min(j+panel, len(b))], from, min(from+run, to))
		}
	}
}

func dotsOfPanel[T Float](sums []float64, stride int, a, b [][]T, from, to int) {
	size, tile := Size[T](), tiles[path]
	for i, rows := range pieces(len(a), tile.dotsRows) {
		for j, columns := range pieces(len(b), tile.dotsColumns) {
			dotsTile(variant[T](rows, columns), Address(sums[i*stride+j:], (rows-1)*stride+columns), stride,
				Address(a[i:], rows), Address(b[j:], columns), from*size, to*size)
		}
	}
}
