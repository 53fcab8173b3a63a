package decompose

import "github.com/bgsplit/bgsplit/internal/vec"

func magnitude[T vec.Float](m []T) (largest float64) {
	return magnitudeGo(m)
}

func census[T vec.Float](m []T) (squares, observed float64) {
	return censusGo(m)
}

func subtractFrom[T vec.Float](l, m []T) (squares float64) {
	return subtractFromGo(l, m)
}

func addInliers[T vec.Float](l, m []T, threshold, rate T) (squares float64) {
	return addInliersGo(l, m, threshold, rate)
}

func admmStep[T vec.Float](l, a, s, m []T, pace, threshold T) (squares float64) {
	return admmStepGo(l, a, s, m, pace, threshold)
}

func addRowFit[T vec.Float](product, weight, m []T, v, limit T) {
	addRowFitGo(product, weight, m, v, limit)
}

func columnFit[T vec.Float](u, m []T, limit T) (product, weight float64) {
	return columnFitGo(u, m, limit)
}

func divide[T vec.Float](x, by []T, floor T) (squares float64) {
	return divideGo(x, by, floor)
}

func sizes[T vec.Float](dst, l, m []T) {
	sizesGo(dst, l, m)
}

func countAbove[T vec.Float](sizes []T, level T) (count float64) {
	return countAboveGo(sizes, level)
}

func tally[T vec.Float](count, level, residual []T) {
	tallyGo(count, level, residual)
}

func tallyObserved[T vec.Float](count, m []T, each T) {
	tallyObservedGo(count, m, each)
}

func bisect[T vec.Float](level, count, quota []T, factor T) {
	bisectGo(level, count, quota, factor)
}

func trim[T vec.Float](residual, rowLevel []T, columnLevel T) (squares float64) {
	return trimGo(residual, rowLevel, columnLevel)
}

func add[T vec.Float](dst, x []T) {
	addGo(dst, x)
}

func addSquares[T vec.Float](squares, x []T) {
	addSquaresGo(squares, x)
}

func shorten[T vec.Float](x, squares []T, limit T) {
	shortenGo(x, squares, limit)
}
