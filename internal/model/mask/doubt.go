package mask

import (
	"image"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// The network judges pixels. This file weighs what only a whole blob shows.

// lenience is added to scores. A faint object is unsure all over, and at even odds most of it
// would be left out. On a moving camera, what is unsure is more often scenery that is misaligned.
var lenience = [cameras]float32{Fixed: 1.5}

// Peaks of a blob's scores.
const faintPeak, clearPeak, surePeak = 4.5, 7.5, 11

// tighten lowers each blob's scores by the doubt about it.
func (v *View) tighten() {
	for _, b := range blobsOf(v.Marks, v.Frame.Width) {
		_, peak := v.sureness(b)
		// A clear object needs no lenience, which would only add its shadow.
		needless, doubt := lenience[v.Camera()]*ramp(peak, faintPeak, clearPeak), v.doubt(b, peak)
		for i := 0; i < len(b) && needless+doubt > 0; i++ {
			from, to := b[i].y*v.Frame.Width+b[i].from, b[i].y*v.Frame.Width+b[i].to
			if doubt > 0 && v.HiddenFor != nil { // someone who was already masked may have run into the blob
				raiseWhere(v.Scores[from:to], v.HiddenFor[from:], doubt)
			}
			lower(v.Marks[from:to], v.Scores[from:], needless+doubt)
		}
	}
}

// doubt is in log-odds.
func (v *View) doubt(b blob, peak float32) float32 {
	// These leave, of a patch of light or leaves, only whoever stands out in it.
	const relitDoubt, swayedDoubt = 6, 7
	// restlessDoubt is for a blob of a ripple's area, among others.
	const restlessDoubt, ripple = 3, 200
	doubt := relitDoubt * v.relit(b)
	if weight := ramp(float32(b.area()), 2*ripple, ripple) * ramp(peak, surePeak, clearPeak); weight > 0 && v.Camera() == Fixed {
		doubt += restlessDoubt * weight * v.restless(b)
	}
	if v.Settled {
		doubt += swayedDoubt * v.swayed(b)
	}
	return doubt
}

// ramp goes from 0 to 1 as x goes from one value to another.
func ramp(x, from, to float32) float32 { return min(max((x-from)/(to-from), 0), 1) }

// relit runs from 0 to 1 as more of the background shows through, which under an object none does.
func (v *View) relit(b blob) float32 {
	// Shares of the edges: what chance and loose outlines give, and what a lamp leaves.
	const byChance, byLamp = 0.25, 0.5
	// So many edges that are not kept are added, since a few may agree by chance.
	const caution = 30
	e := compareEdges(b, v.Frame, v.Background)
	return ramp(float32(e.kept/(e.strong+caution)), byChance, byLamp)
}

// restless runs from 0 to 1 as the blob's surroundings go from still to waves or leaves.
func (v *View) restless(b blob) float32 {
	// Places lie so far out from the blob, and average so many pixels, which quietens noise.
	const reach, length, perSide = 6, 4, 6
	// In levels a frame.
	const still, waves = 2.5, 4.5
	width, now, before := v.Frame.Width, v.Frame.Planes[0], v.Previous.Planes[0]
	box := b.box().Inset(-reach).Sub(image.Pt(length/2, 0)).Intersect(image.Rect(0, 0, width-length, v.Frame.Height))
	var moved []float32
	for k := range perSide {
		x, y := box.Min.X+k*box.Dx()/perSide, box.Min.Y+k*box.Dy()/perSide
		for _, at := range [4]int{box.Min.Y*width + x, (box.Max.Y-1)*width + x, y*width + box.Min.X, y*width + box.Max.X} {
			var sum float32
			for i := at; i < at+length; i++ {
				sum += now[i] - before[i]
			}
			moved = append(moved, vec.Abs(sum)/length)
		}
	}
	slices.Sort(moved)
	return ramp(moved[len(moved)*2/3], still, waves)
}

// swayed runs from 0 to 1 as more of a blob is just the background, a few pixels out of place.
func (v *View) swayed(b blob) float32 {
	const reach = 3
	// The shares of the mismatch that the best shifts leave: of an object by chance, and of leaves.
	const byChance, byLeaves = 0.55, 0.35
	width := v.Frame.Width
	inner := image.Rect(0, 0, width, v.Frame.Height).Inset(reach + 1)
	if inner.Empty() {
		return 0
	}
	var places [10]int
	for k := range places {
		r := b[(2*k+1)*len(b)/(2*len(places))]
		x := r.from + (r.to-r.from)*(1+k%3)/4
		places[k] = min(max(r.y, inner.Min.Y), inner.Max.Y-1)*width + min(max(x, inner.Min.X), inner.Max.X-1)
	}
	leafy := v.leafy(places[:])
	if leafy == 0 {
		return 0
	}
	var inPlace, atBest float32
	for _, at := range places {
		least := v.mismatch(at, at, math.MaxFloat32)
		inPlace += least
		for row := at - reach*width; row <= at+reach*width; row += width {
			for shifted := row - reach; shifted <= row+reach; shifted++ {
				least = min(least, v.mismatch(at, shifted, least))
			}
		}
		atBest += least
	}
	return leafy * ramp((atBest+1)/(inPlace+1), byChance, byLeaves)
}

// leafy runs from 0 to 1 as some pixels behave more like leaves. Someone who lingers was there
// a moment ago, and something small that matches busy scenery by chance is where little has stirred.
func (v *View) leafy(places []int) float32 {
	// As shares of the residual, and as ratios of its square to what has stirred.
	const lingers, moves, novel, familiar = 0.2, 0.5, 20, 10
	var residual, moved, squares, stirred float32
	for _, at := range places {
		d := v.Frame.Planes[0][at] - v.Background.Planes[0][at]
		residual, moved = residual+v.Frame.Difference(at, v.Background, at), moved+v.Frame.Difference(at, v.Earlier, at)
		squares, stirred = squares+d*d, stirred+v.Noise.Brighter[at]+v.Noise.Darker[at]
	}
	return ramp(moved/(residual+1), lingers, moves) * ramp(squares/(stirred+1), novel, familiar)
}

// mismatch compares a pixel of the frame and its diagonal neighbours with those of the background. It stops once past enough.
func (v *View) mismatch(inFrame, inBackground int, enough float32) (sum float32) {
	width := v.Frame.Width
	for _, step := range [5]int{0, -1 - width, 1 - width, width - 1, width + 1} {
		if sum += v.Frame.Difference(inFrame+step, v.Background, inBackground+step); sum > enough {
			break
		}
	}
	return sum
}
