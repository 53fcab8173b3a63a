package mask

import (
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// mostlyStationary is the share of a blob that is unchanged if it stands still.
const mostlyStationary = 0.75

// plainOutline is the ghost score at which two places in three agree.
const plainOutline = 0.34

// markStationary marks the pixels of a run that have not moved, and counts them.
func (c *Classifier) markStationary(v *View, r run, since *picture.Picture) float64 {
	at, f, e, b := r.y*v.Frame.Width+r.from, v.Frame.Planes, since.Planes, v.Background.Planes
	if len(c.stationary) < len(v.Marks) {
		c.stationary = make([]uint8, len(v.Marks))
	}
	return markStationary(c.stationary[at:][:r.to-r.from], f[0][at:], f[1][at:], f[2][at:], e[0][at:], e[1][at:], e[2][at:],
		b[0][at:], v.Noise.Usual[at:], v.Noise.Chroma[at:])
}

// stationaryShare estimates the share of a blob that has not moved.
func (c *Classifier) stationaryShare(v *View, b blob, since *picture.Picture) float64 {
	var still, count float64
	for i := 0; i < len(b); i += 1 + len(b)/12 {
		still, count = still+c.markStationary(v, b[i], since), count+float64(b[i].to-b[i].from)
	}
	return still / count
}

// ghostScore runs from -1, if a blob's outline is only in the frame, to 1, if it
// is only in the background: whichever holds the object has the outline. It is
// the mean of so many places, where the blob borders on no other object.
func (v *View) ghostScore(b blob) (mean float32, places int) {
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
		places++
		// Each place has one vote, so a few strong edges do not outweigh the rest.
		inFrame, inBackground := v.Frame.Difference(in, v.Frame, out), v.Background.Difference(in, v.Background, out)
		mean += (inBackground - inFrame) / (inBackground + inFrame + 8)
	}
	for _, r := range b {
		cross(r.from, r.y, -1, 0)
		cross(r.to-1, r.y, 1, 0)
		for _, dy := range [2]int{-1, 1} {
			beside := v.Marks[min(max(r.y+dy, 0), height-1)*width:][:r.to]
			for x := r.from; x < r.to; x++ {
				if beside[x] == 0 {
					cross(x, r.y, 0, dy)
				}
			}
		}
	}
	return mean / float32(max(places, 1)), places
}

// beyondChance tells whether a ghost score shows a ghost. About one real object
// in a thousand leans that way at all, so it takes only a little more than chance.
func beyondChance(score float32, places int) bool { return score > 0.02+0.3/vec.Sqrt(float32(places)) }

// isGhost tells whether a still blob is scenery that something used to hide.
// A background that rests on few frames gets no benefit of the doubt.
func (v *View) isGhost(b blob) bool {
	score, places := v.ghostScore(b)
	middle := b[len(b)/2]
	unproven := v.Noise.Evidence[middle.y*v.Frame.Width+(middle.from+middle.to)/2] < 5
	return (beyondChance(score, places) || unproven && places > 0 && score > -0.04) && !v.isEstablished(b)
}

// isEstablished tells whether a blob has long been an object, and still looks like one. Under
// it the background falls behind the light, which in time gives it a ghost's outline.
func (v *View) isEstablished(b blob) bool {
	// In seconds; a ghost is found sooner. The ratio allows for noise, which only the frame has.
	const long, moreEdges = 3, 1.3
	if v.hiddenShare(b, long) <= 0.5 {
		return false
	}
	e := compareEdges(b, v.Frame, v.Background)
	return e.inFrame > moreEdges*e.inBackground
}

// hiddenShare estimates the share of a blob that has been masked for over so many seconds.
func (v *View) hiddenShare(b blob, seconds float32) (share float64) {
	for _, r := range b {
		if v.HiddenFor != nil && v.HiddenFor[r.y*v.Frame.Width+(r.from+r.to)/2] > seconds {
			share += 1 / float64(len(b))
		}
	}
	return share
}

// cameWithLight tells whether a blob appeared when the light changed, and has not moved at all since.
func (c *Classifier) cameWithLight(v *View, b blob) bool {
	// A close-up changes the camera's exposure itself.
	const largest, motionless, sameEdges = 0.25, 0.97, 0.7
	// Any object has more edges than this, in levels a pixel, if only its outline.
	const edgeless = 3
	if v.Lit == nil || float64(b.area()) > largest*float64(len(v.Marks)) || v.hiddenShare(b, v.SinceLit) > 0.1 {
		return false
	}
	// A lamp warms up and exposure settles, but edges stay where they are.
	e := compareEdges(b, v.Lit, v.Frame)
	return e.kept > sameEdges*e.strong && e.strong > float64(len(b)) || e.inBackground < edgeless*float64(b.area()) ||
		c.stationaryShare(v, b, v.Lit) > motionless
}

// FindJoinedGhosts looks for ghosts that touch moving objects, as the still
// parts of blobs. Part of an outline proves less than the whole, so they need
// a clearer one, and stay in the mask until the model has replaced them.
func (c *Classifier) FindJoinedGhosts(v *View) {
	const smallest, fewestPlaces = 100, 50
	width := v.Frame.Width
	clear(c.stationary)
	for _, b := range v.objects {
		for _, r := range b {
			c.markStationary(v, r, v.Earlier)
		}
	}
	for _, part := range blobsOf(c.stationary, width) {
		if part.area() < smallest {
			continue
		}
		if score, places := v.ghostScore(part); score > plainOutline && places > max(fewestPlaces, len(part)/2) && !v.isEstablished(part) {
			v.ghosts = append(v.ghosts, part)
		}
	}
}

// MarkStanding marks the objects that have not moved since the earlier frame and
// are plainly no ghosts, and their surroundings.
func (c *Classifier) MarkStanding(marks []uint8, v *View) {
	for _, b := range v.objects {
		if score, _ := v.ghostScore(b); score < -plainOutline && c.stationaryShare(v, b, v.Earlier) > mostlyStationary {
			b.mark(marks, v.Frame.Width, margin)
		}
	}
}
