package vec

// plainBlock is how many elements of each row are worked on while in cache.
const plainBlock = 512

func affineGo[T Float](dst, src [][]T, weights, bias []T, floor T, from, to int) {
	for ; from < to; from += plainBlock {
		end := min(from+plainBlock, to)
		for i, row := range dst {
			var start T
			if bias != nil {
				start = bias[i]
			}
			row = row[from:end]
			for x := range row {
				row[x] = start
			}
			addRows(row, src, weights[i*len(src):], from)
			for x, value := range row {
				row[x] = max(value, floor)
			}
		}
	}
}

// addRows takes four rows at a time to save loads and stores of sum.
func addRows[T Float](sum []T, src [][]T, weights []T, from int) {
	n := len(sum)
	for ; len(src) >= 4; src, weights = src[4:], weights[4:] {
		a, b, c, d := src[0][from:][:n], src[1][from:][:n], src[2][from:][:n], src[3][from:][:n]
		wa, wb, wc, wd := weights[0], weights[1], weights[2], weights[3]
		for x, value := range sum {
			sum[x] = value + wa*a[x] + wb*b[x] + wc*c[x] + wd*d[x]
		}
	}
	for k, row := range src {
		weight := weights[k]
		for x, value := range row[from:][:n] {
			sum[x] += weight * value
		}
	}
}

func dotsGo[T Float](sums []float64, a, b [][]T, from, to int) {
	for ; from < to; from += plainBlock {
		end := min(from+plainBlock, to)
		for i, row := range a {
			addDots(sums[i*len(b):], row[from:end], b, from)
		}
	}
}

// addDots takes four rows at a time so that their additions overlap.
func addDots[T Float](sums []float64, row []T, others [][]T, from int) {
	n := len(row)
	for ; len(others) >= 4; others, sums = others[4:], sums[4:] {
		a, b, c, d := others[0][from:][:n], others[1][from:][:n], others[2][from:][:n], others[3][from:][:n]
		var sa, sb, sc, sd T
		for x, value := range row {
			sa, sb, sc, sd = sa+value*a[x], sb+value*b[x], sc+value*c[x], sd+value*d[x]
		}
		for j, sum := range [...]T{sa, sb, sc, sd} {
			sums[j] += float64(sum)
		}
	}
	for j, other := range others {
		var sum T
		for x, value := range other[from:][:n] {
			sum += row[x] * value
		}
		sums[j] += float64(sum)
	}
}
