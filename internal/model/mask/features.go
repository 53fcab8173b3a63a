// Package mask decides which pixels of a frame are objects, from how the frame
// differs from its low-rank background and from the frames before it.
package mask

import (
	"image"

	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/network"
)

// featureNames are in the order of their planes. Only a moving camera has the last five.
var featureNames = []string{
	"by-usual", "by-wide", "relative", "level", "noise",
	"colour-changed", "colour-unlit", "blue", "red",
	"edge", "back-edge", "edge-changed", "edge-agreement",
	"moved", "earlier", "by-stirring", "stirring",
	"evidence", "moved-in-frame", "speed", "along", "flow-gain",
}

const firstEdge, firstOfTime, firstOfMotion = 9, 13, 17

// Features names the planes that a camera's network reads.
func (c Camera) Features() []string {
	if c == Fixed {
		return featureNames[:firstOfMotion]
	}
	return featureNames
}

// Features describes each pixel of a box, by values from -1 to 1 that do not
// depend on which way round the picture is.
func (v *View) Features(box image.Rectangle) network.Rows {
	w, stride, f, b, noise := box.Dx(), v.Frame.Width, v.Frame.Planes, v.Background.Planes, v.Noise
	return func(dst []float32, pitch, y int) {
		row := func(feature int) []float32 { return dst[feature*pitch:][:w] }
		y += box.Min.Y
		at := y*stride + box.Min.X
		lumaFeatures(row(0), row(1), row(2), row(3), row(4),
			f[0][at:], b[0][at:], noise.Usual[at:], noise.Wide[at:], background.LumaFloor)
		chromaFeatures(row(5), row(6), row(7), row(8),
			f[0][at:], f[1][at:], f[2][at:], b[0][at:], b[1][at:], b[2][at:], noise.Chroma[at:], background.ChromaFloor)
		timeFeatures(row(13), row(14), row(15), row(16), f[0][at:], b[0][at:], v.Previous.Planes[0][at:], v.Earlier.Planes[0][at:],
			noise.Usual[at:], noise.Brighter[at:], noise.Darker[at:], background.LumaFloor)
		if m := v.Motion; m != nil {
			travelFeatures(row(17), row(18), f[0][at:], v.Unaligned.Planes[0][at:], noise.Evidence[at:])
			for k, plane := range [...][]float32{m.Speed, m.Along, m.Gain} {
				copy(row(19+k), plane[at:])
			}
		}

		// Pixels on the border borrow their neighbours' gradients.
		at = min(max(y, 1), v.Frame.Height-2)*stride + box.Min.X
		edgeFeatures(row(9)[1:w-1], row(10)[1:], row(11)[1:], row(12)[1:],
			f[0][at-stride:], f[0][at:], f[0][at+stride:], b[0][at-stride:], b[0][at:], b[0][at+stride:], noise.Usual[at+1:])
		for feature := firstEdge; feature < firstOfTime; feature++ {
			edges := row(feature)
			edges[0], edges[w-1] = edges[1], edges[w-2]
		}
	}
}
