package mask

import (
	"image"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A few pixels have no shape for the network to go by. Such a point is an object if it
// stands out where all is usually calm, was close by in the frame before, and has come there lately.
const (
	// pointBox is the largest box of the gate that may hold just a point.
	pointBox = 32 * 32
	// standsOut is in deviations of the noise.
	standsOut = 5
	// pointFloor is the variance that a point must stand out from, in the cleanest video.
	pointFloor = 16
	// pointReach is how far a point may go in a frame, in pixels.
	pointReach = 7
)

// markPoint looks for one in a box in which the network has found nothing.
func (v *View) markPoint(box image.Rectangle) {
	width, luma, back := v.Frame.Width, v.Frame.Planes[0], v.Background.Planes[0]
	at, peak := v.strongest(v.Frame, box, 0)
	if peak == 0 || !v.calm(at, peak) || (v.Earlier.Planes[0][at]-back[at])/peak > 0.5 {
		return
	}
	around := image.Rect(at%width, at/width, at%width+1, at/width+1).Inset(-pointReach).Intersect(box)
	if _, before := v.strongest(v.Previous, around, peak); before/peak < 0.5 {
		return
	}
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for i := y*width + around.Min.X; i < y*width+around.Max.X; i++ {
			if share := (luma[i] - back[i]) / peak; share > 0.4 {
				v.Scores[i], v.Marks[i] = 2*sureObject*share, picture.Marked
			}
		}
	}
}

// strongest finds the largest residual of a picture that stands out in a box, or else 0.
// It has the sign of like, if that has one.
func (v *View) strongest(p *picture.Picture, box image.Rectangle, like float32) (at int, residual float32) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for i := y*p.Width + box.Min.X; i < y*p.Width+box.Max.X; i++ {
			d := p.Planes[0][i] - v.Background.Planes[0][i]
			if vec.Abs(d) > vec.Abs(residual) && d*like >= 0 && d*d > standsOut*standsOut*(v.Noise.Usual[i]+pointFloor) {
				at, residual = i, d
			}
		}
	}
	return at, residual
}

// calm tells whether a residual stands out from all that has stirred round a pixel, which rules out
// rain, leaves and ripples. Two of the four sides may be restless, since the point's own track may be in what was learned.
func (v *View) calm(at int, residual float32) bool {
	restless := 0
	for _, step := range [4]int{-pointReach, pointReach, -pointReach * v.Frame.Width, pointReach * v.Frame.Width} {
		if i := at + step; i < 0 || i >= len(v.Marks) || residual*residual < 4*standsOut*standsOut*(v.Noise.Brighter[i]+v.Noise.Darker[i]) {
			restless++
		}
	}
	return restless <= 2
}
