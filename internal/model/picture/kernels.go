package picture

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

// BT.601's luma weights, and the factors that keep chroma within ±128.
const (
	blueShare, greenShare, redShare = 0.114, 0.587, 0.299
	blueScale, redScale             = 0.564, 0.713
)

func luma(b, g, r float32) float32 { return blueShare*b + greenShare*g + redShare*r }

//vec:kernel
func splitColoursGo(y, cb, cr []float32, bgr []uint8) {
	for i := range y {
		b, g, r := float32(bgr[3*i]), float32(bgr[3*i+1]), float32(bgr[3*i+2])
		level := luma(b, g, r)
		y[i] = level
		cb[i] = (b - level) * blueScale
		cr[i] = (r - level) * redScale
	}
}

// splitMeanColoursGo is splitColoursGo for the mean of two rows.
//
//vec:kernel
func splitMeanColoursGo(y, cb, cr []float32, upper, lower []uint8) {
	for i := range y {
		b := 0.5 * (float32(upper[3*i]) + float32(lower[3*i]))
		g := 0.5 * (float32(upper[3*i+1]) + float32(lower[3*i+1]))
		r := 0.5 * (float32(upper[3*i+2]) + float32(lower[3*i+2]))
		level := luma(b, g, r)
		y[i] = level
		cb[i] = (b - level) * blueScale
		cr[i] = (r - level) * redScale
	}
}

// separateColoursGo is splitColoursGo for rows of blue, green and red, in place.
//
//vec:kernel
func separateColoursGo(y, cb, cr []float32) {
	for i := range y {
		b, g, r := y[i], cb[i], cr[i]
		level := luma(b, g, r)
		y[i] = level
		cb[i] = (b - level) * blueScale
		cr[i] = (r - level) * redScale
	}
}

//vec:kernel
func joinColoursGo(b, g, r, y, cb, cr []float32) {
	for i := range b {
		blue, red := cb[i]*(1/blueScale), cr[i]*(1/redScale)
		b[i] = y[i] + blue
		g[i] = y[i] - (blueShare/greenShare)*blue - (redShare/greenShare)*red
		r[i] = y[i] + red
	}
}

//vec:kernel
func addBytesGo(sums, base []float32, upper, lower []uint8) {
	for i := range sums {
		sums[i] = base[i] + float32(upper[i]) + float32(lower[i])
	}
}

// stretchGo takes the row's values at the given places, and shares of the way to the next.
//
//vec:kernel
func stretchGo(dst, row, places, shares []float32) {
	for i := range dst {
		at := places[i]
		dst[i] = vec.Blend(row[int(at)], row[int(at+1)], shares[i])
	}
}

//vec:kernel
func addBlendGo(dst, base []uint8, upper, lower []float32, share float32) {
	for i := range dst {
		dst[i] = vec.Byte(float32(base[i]) + vec.Blend(upper[i], lower[i], share))
	}
}

//vec:kernel
func markPositiveGo(marks []uint8, scores []float32) {
	for i := range marks {
		marks[i] = vec.Byte(vec.If(scores[i] > 0, float32(255), 0))
	}
}

//vec:kernel
func halveRowGo(dst, upper, lower []float32) {
	for i := range dst {
		dst[i] = 0.25 * (upper[2*i] + upper[2*i+1] + lower[2*i] + lower[2*i+1])
	}
}

//vec:kernel
func mixGo(dst, a, b []uint8, share float32) {
	for i := range dst {
		dst[i] = vec.Byte(vec.Blend(float32(a[i]), float32(b[i]), share))
	}
}

//vec:kernel
func fillGo(dst []float32, value float32) {
	for i := range dst {
		dst[i] = value
	}
}

//vec:kernel
func sumPairsGo(dst, src []float32) {
	for i := range dst {
		dst[i] = src[2*i] + src[2*i+1]
	}
}

//vec:kernel
func doubleGo(dst, src []float32) {
	for i := range src {
		dst[2*i], dst[2*i+1] = src[i], src[i]
	}
}

//vec:kernel
func doubleEvensGo(dst, src []float32, count int) {
	for i := range count {
		dst[2*i], dst[2*i+1] = src[2*i], src[2*i]
	}
}

// normaliseGo turns sums of stored samples into a Picture's values, in place.
// Where hd is 1, it also carries them from BT.709's matrix to BT.601's.
//
//vec:kernel
func normaliseGo(y, cb, cr []float32, share, black, lumaGain, chromaGain, hd float32) {
	for i := range y {
		blue, red := (cb[i]*share-128)*chromaGain, (cr[i]*share-128)*chromaGain
		y[i] = min(max((y[i]*share-black)*lumaGain+hd*(0.1016*blue+0.1961*red), 0), 255)
		cb[i] = blue - hd*(0.0101*blue+0.1107*red)
		cr[i] = red - hd*(0.0725*blue+0.0166*red)
	}
}

//vec:kernel
func toBytesGo(dst []uint8, src []float32, scale, offset float32) {
	for i := range dst {
		dst[i] = vec.Byte(src[i]*scale + offset)
	}
}

//vec:kernel
func fromBytesGo(dst []float32, src []uint8, zero float32) {
	for i := range dst {
		dst[i] = float32(src[i]) - zero
	}
}
