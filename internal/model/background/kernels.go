package background

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

// storeGo keeps the frame where it shows the background, and the background elsewhere.
//
//vec:kernel
func storeGo(values, hidden []uint8, frame, background []float32, zero float32) {
	for i := range values {
		values[i] = vec.Byte(vec.If(float32(hidden[i]) > 0, background[i], frame[i]) + zero)
	}
}

// squareResidualsGo gives each pixel's squared residual in luma and in chroma.
//
//vec:kernel
func squareResidualsGo(luma, chroma, y, cb, cr, backY, backCb, backCr []float32) {
	for i := range luma {
		dy, db, dr := y[i]-backY[i], cb[i]-backCb[i], cr[i]-backCr[i]
		luma[i] = dy * dy
		chroma[i] = db*db + dr*dr
	}
}

// learnNoiseGo weighs a column's pixels by their residuals, and moves the
// noise levels towards those. Clipping the residual makes a level follow the
// usual and not the exceptional.
//
//vec:kernel
func learnNoiseGo(weights, hidden []uint8, usual, wide, colour, evidence, luma, chroma []float32) {
	for i := range weights {
		shown := vec.If(float32(hidden[i]) > 0, float32(0), 1)
		surprise := luma[i]/(usual[i]+LumaFloor) + chroma[i]/(colour[i]+ChromaFloor)
		weights[i] = vec.Byte(max(shown*255*max(1/(1+surprise*surprise*(1.0/400)), leastWeight), hiddenWeight))
		count := min(evidence[i]+shown, noiseMemory)
		rate := shown / count
		evidence[i] = count
		usual[i] += rate * (min(luma[i], 4*(usual[i]+LumaFloor)) - usual[i])
		wide[i] += rate * (luma[i] - wide[i])
		colour[i] += rate * (min(chroma[i], 9*(colour[i]+ChromaFloor)) - colour[i])
	}
}

// learnStirringGo counts a residual only as far as the pixel has changed, so that what stands still adds nothing.
//
//vec:kernel
func learnStirringGo(brighter, darker, y, backY, earlierY []float32, rate float32) {
	for i := range brighter {
		residual, change := y[i]-backY[i], y[i]-earlierY[i]
		square := min(residual*residual, 2*change*change)
		brighter[i] += rate * (vec.If(residual > 0, square, 0) - brighter[i])
		darker[i] += rate * (vec.If(residual > 0, 0, square) - darker[i])
	}
}

//vec:kernel
func weighColumnGo(w, y, cb, cr []float32, weights, rawY, rawCb, rawCr []uint8) {
	for i := range w {
		weight := float32(weights[i]) * (1.0 / 255)
		w[i] = weight
		y[i] = weight * float32(rawY[i])
		cb[i] = weight * (float32(rawCb[i]) - 128)
		cr[i] = weight * (float32(rawCr[i]) - 128)
	}
}

//vec:kernel
func subtractProductGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] -= a[i] * b[i]
	}
}

//vec:kernel
func divideGo(dst, a, pivots []float32) {
	for i := range dst {
		dst[i] = a[i] / max(pivots[i], 1e-6)
	}
}

// weighProbesGo gives Geman and McClure's weights for residuals measured in
// noise levels, a soft count of the probes that fit, and the weights' sum.
//
//vec:kernel
func weighProbesGo(weights, y, cb, cr, lumaPrecision, chromaPrecision []float32, strictness float32) (fitting, weight float64) {
	for i := range weights {
		surprise := y[i]*y[i]*lumaPrecision[i] + (cb[i]*cb[i]+cr[i]*cr[i])*chromaPrecision[i]
		root := 1 / (1 + surprise*strictness)
		weights[i] = root * root * lumaPrecision[i]
		fitting += float64(1 / (1 + surprise*surprise*(1.0/81)))
		weight += float64(weights[i])
	}
	return fitting, weight
}

// brightestChannel is the largest of red, green and blue.
func brightestChannel(y, cb, cr float32) float32 {
	return y + max(1.402*cr, 1.772*cb, -0.344*cb-0.714*cr)
}

// unclipGo allows for what the camera could not record. Where the scene was
// black, or burnt out in any colour, it may have been far beyond, so that under
// another light the background only bounds it. The first factors give what it was.
//
//vec:kernel
func unclipGo(backY, backCb, backCr, y, cb, cr, firstY, firstCb, firstCr []float32, dimmest, brightest float32) {
	for i := range backY {
		expected := min(backY[i], 255)
		burnt := vec.If(brightestChannel(firstY[i]*brightest, firstCb[i]*brightest, firstCr[i]*brightest) > 245 && y[i] > expected, float32(1), 0)
		backY[i] = vec.If(firstY[i]*dimmest < 3, min(y[i], expected), vec.Blend(expected, y[i], burnt))
		backCb[i] = vec.Blend(backCb[i], cb[i], burnt)
		backCr[i] = vec.Blend(backCr[i], cr[i], burnt)
	}
}
