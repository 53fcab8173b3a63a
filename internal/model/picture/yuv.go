package picture

import "github.com/bgsplit/bgsplit/internal/vec"

// YUV is planes of luma and chroma bytes. Without Cb and Cr it is grey.
type YUV struct {
	Y, Cb, Cr        []uint8
	YStride, CStride int
	// HalfWidth and HalfHeight say which ways chroma is subsampled.
	HalfWidth, HalfHeight bool
	// Interleaved says that the half-width chroma planes take turns, byte by byte.
	Interleaved bool
	// Limited is video's range, in which black is 16 and white 235.
	Limited bool
	// BT709 is the colour matrix of HD video; otherwise it is BT.601.
	BT709 bool
}

// Row converts a row into scratch.
func (p YUV) Row(scratch []uint8, y int) []uint8 {
	width := len(scratch) / 3
	row, colours := New(width, 1).Planes, New(width, 1).Planes
	p.newReducer(width, 1).reduceRow(row, y)
	joinColours(colours[0], colours[1], colours[2], row[0], row[1], row[2])
	for x := range width {
		scratch[3*x], scratch[3*x+1], scratch[3*x+2] = vec.Byte(colours[0][x]), vec.Byte(colours[1][x]), vec.Byte(colours[2][x])
	}
	return scratch
}

// A yuvReducer averages squares of the planes directly, which reads half the
// bytes that converting to BGR first would write.
type yuvReducer struct {
	YUV
	factor       int
	sums, spread []float32
	black        []uint8
}

func (p YUV) newReducer(width, factor int) yuvReducer {
	room := 2*width*factor + 2
	return yuvReducer{p, factor, make([]float32, room), make([]float32, room), make([]uint8, room)}
}

// reduceRow sets dst to row y of the reduced picture.
func (r yuvReducer) reduceRow(dst [3][]float32, y int) {
	samples, squares := len(dst[0])*r.factor, float32(r.factor*r.factor)
	r.sumAcross(dst[0], r.sumDown(r.Y, r.YStride, false, y, samples))
	for c, plane := range [][]uint8{r.Cb, r.Cr} {
		if plane == nil {
			fill(dst[1+c], Zero[1+c]*squares)
		} else {
			r.sumAcross(dst[1+c], r.sumChromaDown(plane, y, samples))
		}
	}
	black, lumaGain, chromaGain := float32(0), float32(1), float32(1)
	if r.Limited {
		black, lumaGain, chromaGain = 16, 255.0/219, 255.0/224
	}
	normalise(dst[0], dst[1], dst[2], 1/squares, black, lumaGain, chromaGain, vec.If[float32](r.BT709, 1, 0))
}

// sumDown adds up the first bytes of the rows that row y of the reduced picture covers.
func (r yuvReducer) sumDown(plane []uint8, stride int, halfHeight bool, y, bytes int) []float32 {
	row := func(k int) []uint8 {
		switch {
		case k == r.factor:
			return r.black
		case halfHeight:
			return plane[(y*r.factor+k)/2*stride:]
		}
		return plane[(y*r.factor+k)*stride:]
	}
	sums := r.sums[:bytes]
	clear(sums)
	for k := 0; k < r.factor; k += 2 {
		addBytes(sums, sums, row(k), row(k+1))
	}
	return sums
}

// sumChromaDown is sumDown with one value for each luma sample.
func (r yuvReducer) sumChromaDown(plane []uint8, y, samples int) []float32 {
	stored := (samples + 1) / 2
	switch {
	case r.Interleaved:
		doubleEvens(r.spread, r.sumDown(plane, r.CStride, r.HalfHeight, y, 2*stored-1), stored)
	case r.HalfWidth:
		double(r.spread, r.sumDown(plane, r.CStride, r.HalfHeight, y, stored))
	default:
		return r.sumDown(plane, r.CStride, r.HalfHeight, y, samples)
	}
	return r.spread[:samples]
}

func (r yuvReducer) sumAcross(dst, sums []float32) {
	switch r.factor {
	case 1:
		copy(dst, sums)
	case 2:
		sumPairs(dst, sums)
	default:
		for x := range dst {
			var sum float32
			for _, value := range sums[x*r.factor:][:r.factor] {
				sum += value
			}
			dst[x] = sum
		}
	}
}
