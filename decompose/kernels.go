package decompose

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../internal/vec/gen . $PWD

// An unobserved entry of m is NaN, and fails every comparison.

func clamp[T vec.Float](x, limit T) T { return min(max(x, -limit), limit) }

//vec:kernel
func magnitudeGo[T vec.Float](m []T) (largest float64) {
	for i := range m {
		x := vec.Abs(m[i])
		largest = max(largest, float64(vec.If(x > 0, x, 0)))
	}
	return largest
}

//vec:kernel
func censusGo[T vec.Float](m []T) (squares, observed float64) {
	for i := range m {
		x := m[i] * m[i]
		squares += float64(vec.If(x >= 0, x, 0))
		observed += float64(vec.If[T](x >= 0, 1, 0))
	}
	return squares, observed
}

// subtractFromGo turns L into M − L, with 0 where M is unobserved.
//
//vec:kernel
func subtractFromGo[T vec.Float](l, m []T) (squares float64) {
	for i := range l {
		r := m[i] - l[i]
		r = vec.If(vec.Abs(r) > 0, r, 0)
		l[i] = r
		squares += float64(r * r)
	}
	return squares
}

// addInliersGo moves L by rate times the entries of M − L up to the threshold.
//
//vec:kernel
func addInliersGo[T vec.Float](l, m []T, threshold, rate T) (squares float64) {
	for i := range l {
		r := m[i] - l[i]
		r = vec.If(vec.Abs(r) <= threshold, r, 0)
		l[i] += rate * r
		squares += float64(r * r)
	}
	return squares
}

// shrinkGo keeps the residuals beyond the threshold, less a discount.
//
//vec:kernel
func shrinkGo[T vec.Float](residual []T, threshold, discount T) {
	for i := range residual {
		r := residual[i]
		residual[i] = vec.If(vec.Abs(r) > threshold, r-clamp(r, discount), 0)
	}
}

// admmStepGo updates the multiplier, then S, and turns L into M − S + Y/μ. It
// keeps that in a, since what the next L leaves of it is the next multiplier.
//
//vec:kernel
func admmStepGo[T vec.Float](l, a, s, m []T, pace, threshold T) (squares float64) {
	for i := range l {
		x := l[i]
		dual := (a[i] - x) * pace
		r := m[i] - x + dual
		seen := vec.Abs(r)
		inlier := vec.If(seen >= 0, clamp(r, threshold), 0)
		s[i] = vec.If(seen >= 0, r-inlier, 0)
		a[i] = x + inlier
		l[i] = x + inlier
		z := vec.If(seen >= 0, inlier-dual, 0)
		squares += float64(z * z)
	}
	return squares
}

//vec:kernel
func addRowFitGo[T vec.Float](product, weight, m []T, v, limit T) {
	for i := range m {
		x := m[i]
		product[i] += vec.If(vec.Abs(x) <= limit, x*v, 0)
		weight[i] += vec.If(vec.Abs(x) <= limit, v*v, 0)
	}
}

//vec:kernel
func columnFitGo[T vec.Float](u, m []T, limit T) (product, weight float64) {
	for i := range m {
		x := m[i]
		product += float64(vec.If(vec.Abs(x) <= limit, x*u[i], 0))
		weight += float64(vec.If(vec.Abs(x) <= limit, u[i]*u[i], 0))
	}
	return product, weight
}

//vec:kernel
func divideGo[T vec.Float](x, by []T, floor T) (squares float64) {
	for i := range x {
		q := x[i] / max(by[i], floor)
		x[i] = q
		squares += float64(q * q)
	}
	return squares
}

// sizesGo writes |M − L|, with −1 where M is unobserved.
//
//vec:kernel
func sizesGo[T vec.Float](dst, l, m []T) {
	for i := range dst {
		size := vec.Abs(m[i] - l[i])
		dst[i] = vec.If(size >= 0, size, -1)
	}
}

//vec:kernel
func countAboveGo[T vec.Float](sizes []T, level T) (count float64) {
	for i := range sizes {
		count += float64(vec.If[T](sizes[i] > level, 1, 0))
	}
	return count
}

// tallyGo counts, row by row, the entries of a column of M − L above that row's level.
//
//vec:kernel
func tallyGo[T vec.Float](count, level, residual []T) {
	for i := range count {
		count[i] += vec.If[T](vec.Abs(residual[i]) > level[i], 1, 0)
	}
}

//vec:kernel
func tallyObservedGo[T vec.Float](count, m []T, each T) {
	for i := range count {
		count[i] += vec.If(vec.Abs(m[i]) >= 0, each, 0)
	}
}

// bisectGo moves each level by a factor toward the one that count quota exceed.
//
//vec:kernel
func bisectGo[T vec.Float](level, count, quota []T, factor T) {
	for i := range level {
		level[i] = vec.If(count[i] > quota[i], level[i]*factor, level[i]/factor)
		count[i] = 0
	}
}

// trimGo zeroes the residuals that are large for both their row and their column.
//
//vec:kernel
func trimGo[T vec.Float](residual, rowLevel []T, columnLevel T) (squares float64) {
	for i := range residual {
		r := residual[i]
		r = vec.If(vec.Abs(r) > max(rowLevel[i], columnLevel), 0, r)
		residual[i] = r
		squares += float64(r * r)
	}
	return squares
}

//vec:kernel
func addSquaresGo[T vec.Float](squares, x []T) {
	for i := range squares {
		squares[i] += x[i] * x[i]
	}
}

//vec:kernel
func shortenGo[T vec.Float](x, squares []T, limit T) {
	for i := range x {
		x[i] *= vec.Sqrt(limit / max(squares[i], limit))
	}
}

// addClippedGo turns L into kept·L plus M − L clipped to the threshold.
//
//vec:kernel
func addClippedGo[T vec.Float](l, m []T, threshold, kept T) (squares float64) {
	for i := range l {
		r := m[i] - l[i]
		r = vec.If(vec.Abs(r) > 0, clamp(r, threshold), 0)
		l[i] = kept*l[i] + r
		squares += float64(r * r)
	}
	return squares
}

//vec:kernel
func huberGo[T vec.Float](l, m []T, threshold T) (loss, squares float64) {
	for i := range l {
		size := vec.Abs(m[i] - l[i])
		size = vec.If(size > 0, size, 0)
		clipped := min(size, threshold)
		loss += float64(clipped * (size - 0.5*clipped))
		squares += float64(clipped * clipped)
	}
	return loss, squares
}

// keepDrawnGo turns each draw into M's entry if it is below the limit, and into nan if not.
//
//vec:kernel
func keepDrawnGo[T vec.Float](draws, m []T, limit, nan T) {
	for i := range draws {
		draws[i] = vec.If(draws[i] < limit, m[i], nan)
	}
}

// keepMaskedGo zeroes the residuals at which the background is observed.
//
//vec:kernel
func keepMaskedGo[T vec.Float](residual, background []T) {
	for i := range residual {
		residual[i] = vec.If(vec.Abs(background[i]) >= 0, 0, residual[i])
	}
}

// outlierGainsGo writes (scale·(M − L))² − 1, capped at what outweighs four neighbours.
//
//vec:kernel
func outlierGainsGo[T vec.Float](dst, l, m []T, scale T) {
	for i := range dst {
		size := scale * vec.Abs(m[i]-l[i])
		dst[i] = vec.If(size > 0, min(size*size-1, 5), -1)
	}
}
