// Package mask decides which pixels of a frame are objects, from how the frame
// differs from its low-rank background.
package mask

import (
	"image"

	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/network"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// FeatureCount is the number of planes that Features gives.
const FeatureCount = 13

// Features describes the residual at each pixel of a box, by values from -1 to
// 1 that do not depend on which way round the picture is.
func Features(frame, back *picture.Picture, noise background.Noise, box image.Rectangle) network.Rows {
	w, stride, f, b := box.Dx(), frame.Width, frame.Planes, back.Planes
	return func(dst [][]float32, y int) {
		y += box.Min.Y
		at := y*stride + box.Min.X
		lumaFeatures(dst[0][:w], dst[1], dst[2], dst[3], dst[4],
			f[0][at:], b[0][at:], noise.Usual[at:], noise.Wide[at:], background.LumaFloor)
		chromaFeatures(dst[5][:w], dst[6], dst[7], dst[8],
			f[0][at:], f[1][at:], f[2][at:], b[0][at:], b[1][at:], b[2][at:], noise.Chroma[at:], background.ChromaFloor)

		// Pixels on the border borrow their neighbours' gradients.
		at = min(max(y, 1), frame.Height-2)*stride + box.Min.X
		edges := dst[9:FeatureCount]
		edgeFeatures(edges[0][1:w-1], edges[1][1:], edges[2][1:], edges[3][1:],
			f[0][at-stride:], f[0][at:], f[0][at+stride:], b[0][at-stride:], b[0][at:], b[0][at+stride:], noise.Usual[at+1:])
		for _, row := range edges {
			row[0], row[w-1] = row[1], row[w-2]
		}
	}
}
