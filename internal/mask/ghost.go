package mask

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// ghostRatio is how much more of an outline the background must have than the
// frame, for a blob to be the place of something that has left.
const ghostRatio = 1.4

// stillShare is the share of a blob that looks as it did a moment earlier, to
// within noise or a small part of its contrast with the background.
func (v *View) stillShare(b blob, earlier *picture.Picture, noise background.Noise) float64 {
	var still, count int
	step := 1 + int(math.Sqrt(float64(b.area())/200))
	for _, r := range b {
		if (r.y-b[0].y)%step != 0 {
			continue
		}
		for at := r.y*earlier.Width + r.from; at < r.y*earlier.Width+r.to; at += step {
			allowed := 6 + 2*float32(math.Sqrt(float64(noise.Usual[at]+noise.Chroma[at]))) + 0.1*v.Frame.Difference(at, v.Background, at)
			if count++; v.Frame.Difference(at, earlier, at) < allowed {
				still++
			}
		}
	}
	return float64(still) / float64(count)
}

// outlineStrengths sums the steps across a blob's outline, in the frame and in
// the background. Whichever of them holds the object has the outline.
func (v *View) outlineStrengths(b blob) (inFrame, inBackground float64) {
	const reach = 2
	width, height := v.Frame.Width, v.Frame.Height
	cross := func(x, y, dx, dy int) {
		outX, outY, inX, inY := x+reach*dx, y+reach*dy, x-dx, y-dy
		if min(outX, outY, inX, inY) < 0 || max(outX, inX) >= width || max(outY, inY) >= height {
			return
		}
		in, out := inY*width+inX, outY*width+outX
		if v.Marks[(y+dy)*width+x+dx] != 0 || v.Marks[out] != 0 {
			return
		}
		if v.Marks[in] == 0 {
			in = y*width + x
		}
		// Roots keep a few strong edges from outvoting the rest of the outline.
		inFrame += math.Sqrt(float64(v.Frame.Difference(in, v.Frame, out)) + 4)
		inBackground += math.Sqrt(float64(v.Background.Difference(in, v.Background, out)) + 4)
	}
	for _, r := range b {
		cross(r.from, r.y, -1, 0)
		cross(r.to-1, r.y, 1, 0)
		for x := r.from; x < r.to; x++ {
			if r.y > 0 && v.Marks[(r.y-1)*width+x] == 0 {
				cross(x, r.y, 0, -1)
			}
			if r.y < height-1 && v.Marks[(r.y+1)*width+x] == 0 {
				cross(x, r.y, 0, 1)
			}
		}
	}
	return inFrame, inBackground
}

// isGhost tells whether a still blob is scenery that something used to hide.
func (v *View) isGhost(b blob) bool {
	inFrame, inBackground := v.outlineStrengths(b)
	return inBackground*inBackground > ghostRatio*inFrame*inFrame
}
