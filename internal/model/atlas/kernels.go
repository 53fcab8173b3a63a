package atlas

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

//vec:kernel
func relightGo(y, cb, cr, weights []float32, outside []uint8, gain, offset, trust float32) {
	for i := range y {
		y[i] = min(max((y[i]-offset)*gain, 0), 255)
		cb[i] *= gain
		cr[i] *= gain
		weights[i] = vec.If(float32(outside[i]) > 0, 0, weights[i]*trust)
	}
}

func square(x float32) float32 { return x * x }

// alike falls from 1 to a half for looks that are 16 levels apart, which allows for resampling.
func alike(dy, dcb, dcr float32) float32 {
	return 1 / (1 + square(square((vec.Abs(dy)+vec.Abs(dcb)+vec.Abs(dcr))*(1.0/16))))
}

//vec:kernel
func addSupportGo(support, otherSupport, y, cb, cr, weights, otherY, otherCb, otherCr, otherWeights []float32) {
	for i := range support {
		likeness := alike(y[i]-otherY[i], cb[i]-otherCb[i], cr[i]-otherCr[i])
		support[i] += likeness * otherWeights[i]
		otherSupport[i] += likeness * weights[i]
	}
}

//vec:kernel
func keepBestGo(bestY, bestCb, bestCr, most, support, y, cb, cr, weights []float32) {
	for i := range bestY {
		total := vec.If(weights[i] > 0, support[i]+weights[i], 0)
		bestY[i] = vec.If(total > most[i], y[i], bestY[i])
		bestCb[i] = vec.If(total > most[i], cb[i], bestCb[i])
		bestCr[i] = vec.If(total > most[i], cr[i], bestCr[i])
		most[i] = max(total, most[i])
	}
}

// addMomentsGo sums a layer's distance from the best look: in the first six sums as far as it agrees, and in the last two regardless.
//
//vec:kernel
func addMomentsGo(agreed, sumY, sumCb, sumCr, lumaSquares, chromaSquares, all, allSquares, bestY, bestCb, bestCr, y, cb, cr, weights []float32) {
	for i := range agreed {
		dy, dcb, dcr := y[i]-bestY[i], cb[i]-bestCb[i], cr[i]-bestCr[i]
		weight := weights[i] * alike(dy, dcb, dcr)
		agreed[i] += weight
		sumY[i] += weight * dy
		sumCb[i] += weight * dcb
		sumCr[i] += weight * dcr
		lumaSquares[i] += weight * dy * dy
		chromaSquares[i] += weight * (dcb*dcb + dcr*dcr)
		all[i] += weights[i]
		allSquares[i] += weights[i] * dy * dy
	}
}

// priorVariance stands in for the sighting that a mean uses up.
const priorVariance = 16

//vec:kernel
func settleGo(y, cb, cr, usual, wide, chroma, evidence, agreed, sumY, sumCb, sumCr, lumaSquares, chromaSquares, all, allSquares []float32) {
	for i := range y {
		share, count := 1/(agreed[i]+1e-6), max(agreed[i], 1)
		y[i] += sumY[i] * share
		cb[i] += sumCb[i] * share
		cr[i] += sumCr[i] * share
		usual[i] = (max(lumaSquares[i]-sumY[i]*sumY[i]*share, 0) + priorVariance) / count
		chroma[i] = (chromaSquares[i] + priorVariance/4) / count
		wide[i] = (allSquares[i] + priorVariance) / max(all[i], 1)
		evidence[i] = agreed[i]
	}
}

//vec:kernel
func fillUnknownGo(y, cb, cr, brighter, darker, wide, evidence, earlierY, earlierCb, earlierCr []float32, contrast, offset float32) {
	for i := range y {
		y[i] = vec.If(evidence[i] > 0.05, max(y[i]*contrast+offset, 0), earlierY[i])
		cb[i] = vec.If(evidence[i] > 0.05, cb[i]*contrast, earlierCb[i])
		cr[i] = vec.If(evidence[i] > 0.05, cr[i]*contrast, earlierCr[i])
		brighter[i] = wide[i] / 2
		darker[i] = wide[i] / 2
	}
}

// spoilMaskedGo gives objects a level that matches nothing, so that no keyframe is aligned by them.
//
//vec:kernel
func spoilMaskedGo(y []float32, weights []uint8) {
	for i := range y {
		y[i] = vec.If(float32(weights[i]) > masked, y[i], -100)
	}
}

// preferKnownGo goes over to the background where a few keyframes agree on it, and the frame does not.
//
//vec:kernel
func preferKnownGo(backY, evidence, y []float32, contrast, offset float32) {
	for i := range backY {
		expected := backY[i]*contrast + offset
		backY[i] = vec.If(evidence[i] > 1.5, vec.Blend(expected, y[i], alike(y[i]-expected, 0, 0)), y[i])
	}
}
