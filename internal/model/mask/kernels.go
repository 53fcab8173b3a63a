package mask

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

// squash maps any x into (-1, 1), reaching a half at the knee.
func squash(x, knee float32) float32 { return x / (vec.Abs(x) + knee) }

func length(x, y float32) float32 { return vec.Sqrt(x*x + y*y) }

// gain is how much brighter the frame is than the background.
func gain(frame, background float32) float32 { return min((frame+8)/(background+8), 2) }

//vec:kernel
func lumaFeaturesGo(byUsual, byWide, relative, level, noise, y, backY, usual, wide []float32, lumaFloor float32) {
	for i := range byUsual {
		d, spread := y[i]-backY[i], vec.Sqrt(wide[i]+lumaFloor)
		byUsual[i] = squash(d, 8*vec.Sqrt(usual[i]+lumaFloor))
		byWide[i] = squash(vec.Abs(d), 3*spread)
		relative[i] = d / (y[i] + backY[i] + 16)
		level[i] = min(y[i]*(1.0/128)-1, 1)
		noise[i] = 2*squash(spread, 6) - 1
	}
}

// chromaFeaturesGo measures the change of colour as it is, and what is left of
// it if the change of brightness was one of light.
//
//vec:kernel
func chromaFeaturesGo(changed, unlit, blue, red, y, cb, cr, backY, backCb, backCr, noise []float32, chromaFloor float32) {
	for i := range changed {
		knee, lit := 4*vec.Sqrt(noise[i]+chromaFloor), gain(y[i], backY[i])
		changed[i] = squash(length(cb[i]-backCb[i], cr[i]-backCr[i]), knee)
		db, dr := cb[i]-lit*backCb[i], cr[i]-lit*backCr[i]
		unlit[i] = squash(length(db, dr), knee)
		blue[i] = squash(db, 10)
		red[i] = squash(dr, 10)
	}
}

// edgeFeaturesGo compares the gradients of frame and background. Light scales
// the background's texture, where an object replaces it. Each row starts one
// pixel to the left.
//
//vec:kernel
func edgeFeaturesGo(edge, backEdge, changed, agreement, above, row, below, backAbove, backRow, backBelow, usual []float32) {
	for i := range edge {
		lit := gain(row[i+1], backRow[i+1])
		x, y := row[i+2]-row[i], below[i+1]-above[i+1]
		backX, backY := lit*(backRow[i+2]-backRow[i]), lit*(backBelow[i+1]-backAbove[i+1])
		square, backSquare := x*x+y*y, backX*backX+backY*backY
		edge[i] = squash(vec.Sqrt(square), 20)
		backEdge[i] = squash(vec.Sqrt(backSquare), 20)
		changed[i] = squash(length(x-backX, y-backY), 10+2*vec.Sqrt(usual[i]))
		agreement[i] = 2 * (x*backX + y*backY) / (square + backSquare + 16)
	}
}

// timeFeaturesGo shows what moves, where it came from, and how the residual
// compares with all that has stirred at the pixel.
//
//vec:kernel
func timeFeaturesGo(moved, earlier, byStirring, stirring, y, backY, previousY, earlierY, usual, brighter, darker []float32, lumaFloor float32) {
	for i := range moved {
		d, knee := y[i]-backY[i], 4*vec.Sqrt(usual[i]+lumaFloor)
		moved[i] = squash(y[i]-previousY[i], knee)
		earlier[i] = squash(earlierY[i]-backY[i], 2*knee)
		byStirring[i] = squash(vec.Abs(d), 3*vec.Sqrt(vec.If(d > 0, brighter[i], darker[i])+lumaFloor))
		stirring[i] = 2*squash(vec.Sqrt(brighter[i]+darker[i]), 8) - 1
	}
}

// travelFeaturesGo shows how well the ground is known, and what keeps its place in the frame.
//
//vec:kernel
func travelFeaturesGo(known, movedInFrame, y, unalignedY, evidence []float32) {
	for i := range known {
		known[i] = 2*squash(evidence[i], 2) - 1
		movedInFrame[i] = 2*squash(vec.Abs(y[i]-unalignedY[i]), 8) - 1
	}
}

// addSurpriseGo adds up squared residuals, measured in noise levels. The
// floors are the least change that is worth a look, however clean the video.
//
//vec:kernel
func addSurpriseGo(sums, y, cb, cr, backY, backCb, backCr, usual, wide, chroma []float32, lumaFloor, chromaFloor float32) {
	for i := range sums {
		dy, db, dr := y[i]-backY[i], cb[i]-backCb[i], cr[i]-backCr[i]
		sums[i] += dy*dy/(min(wide[i], 4*usual[i])+lumaFloor) + (db*db+dr*dr)/(chroma[i]+chromaFloor)
	}
}

//vec:kernel
func excessOverGo(values []float32, scale, limit float32) {
	for i := range values {
		values[i] = values[i]*scale - limit
	}
}

// markStationaryGo marks the pixels that look as they did earlier, to within noise
// or a small part of their contrast with the background.
//
//vec:kernel
func markStationaryGo(marks []uint8, y, cb, cr, earlierY, earlierCb, earlierCr, backY, usual, chroma []float32) (count float64) {
	for i := range marks {
		moved := vec.Abs(y[i]-earlierY[i]) + vec.Abs(cb[i]-earlierCb[i]) + vec.Abs(cr[i]-earlierCr[i])
		still := vec.If(moved < 6+0.12*vec.Abs(y[i]-backY[i])+2*vec.Sqrt(usual[i]+chroma[i]), float32(1), 0)
		marks[i] = vec.Byte(255 * still)
		count += float64(still)
	}
	return count
}

//vec:kernel
func sumAndPeakGo(scores []float32) (sum, peak float64) {
	for i := range scores {
		sum += float64(scores[i])
		peak = max(peak, float64(scores[i]))
	}
	return sum, peak
}

// countStraysGo adds 1 for each pixel that is further than limit from the background.
//
//vec:kernel
func countStraysGo(counts, y, cb, cr, backY, backCb, backCr []float32, limit float32) {
	for i := range counts {
		apart := vec.Abs(y[i]-backY[i]) + vec.Abs(cb[i]-backCb[i]) + vec.Abs(cr[i]-backCr[i])
		counts[i] += vec.If(apart > limit, float32(1), 0)
	}
}

//vec:kernel
func lowerGo(marks []uint8, scores []float32, by float32) {
	for i := range marks {
		score := scores[i] - by
		scores[i] = score
		marks[i] = vec.Byte(vec.If(score > 0, float32(255), 0))
	}
}

// sumEdgesGo adds up the strength of the edges in frame and background. It also counts the
// background's clear edges, where the frame is not burnt out, and how far the frame has them too.
// Each row starts one pixel to the left.
//
//vec:kernel
func sumEdgesGo(count int, above, row, below, backAbove, backRow, backBelow []float32) (inFrame, inBackground, strong, kept float64) {
	for i := range count {
		x, y := row[i+2]-row[i], below[i+1]-above[i+1]
		backX, backY := backRow[i+2]-backRow[i], backBelow[i+1]-backAbove[i+1]
		edge, backEdge := length(x, y), length(backX, backY)
		counts := vec.If(backEdge > 8 && min(row[i], row[i+2], above[i+1], below[i+1]) < 245, float32(1), 0)
		cosine := (x*backX + y*backY) / (edge*backEdge + 8)
		inFrame += float64(edge)
		inBackground += float64(backEdge)
		strong += float64(counts)
		kept += float64(counts * cosine * cosine * cosine)
	}
	return inFrame, inBackground, strong, kept
}

//vec:kernel
func raiseWhereGo(scores, where []float32, by float32) {
	for i := range scores {
		scores[i] += vec.If(where[i] > 0, by, 0)
	}
}
