// Package mask decides which pixels of a frame are objects, from how the frame
// differs from its low-rank background.
package mask

import (
	"image"

	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/network"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// FeatureCount is the number of planes that Features gives.
const FeatureCount = 13

// Features describes the residual at each pixel of a box, by values from -1 to
// 1 that do not depend on which way round the picture is.
func Features(frame, back *picture.Picture, noise background.Noise, box image.Rectangle) network.Rows {
	w, stride, f, b := box.Dx(), frame.Width, frame.Planes, back.Planes
	return func(dst []float32, pitch, y int) {
		row := func(feature int) []float32 { return dst[feature*pitch:][:w] }
		y += box.Min.Y
		at := y*stride + box.Min.X
		lumaFeatures(row(0), row(1), row(2), row(3), row(4),
			f[0][at:], b[0][at:], noise.Usual[at:], noise.Wide[at:], background.LumaFloor)
		chromaFeatures(row(5), row(6), row(7), row(8),
			f[0][at:], f[1][at:], f[2][at:], b[0][at:], b[1][at:], b[2][at:], noise.Chroma[at:], background.ChromaFloor)

		// Pixels on the border borrow their neighbours' gradients.
		at = min(max(y, 1), frame.Height-2)*stride + box.Min.X
		edgeFeatures(row(9)[1:w-1], row(10)[1:], row(11)[1:], row(12)[1:],
			f[0][at-stride:], f[0][at:], f[0][at+stride:], b[0][at-stride:], b[0][at:], b[0][at+stride:], noise.Usual[at+1:])
		for feature := 9; feature < FeatureCount; feature++ {
			edges := row(feature)
			edges[0], edges[w-1] = edges[1], edges[w-2]
		}
	}
}
