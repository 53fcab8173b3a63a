package mask

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// markStill marks the pixels of a run that have not moved, and counts them.
func (j *Judge) markStill(v *View, r run, earlier *picture.Picture, noise background.Noise) float64 {
	at, f, e, b := r.y*earlier.Width+r.from, v.Frame.Planes, earlier.Planes, v.Background.Planes
	return markStill(j.still[at:][:r.to-r.from], f[0][at:], f[1][at:], f[2][at:], e[0][at:], e[1][at:], e[2][at:],
		b[0][at:], noise.Usual[at:], noise.Chroma[at:])
}

// stillShare estimates the share of a blob that has not moved.
func (j *Judge) stillShare(v *View, b blob, earlier *picture.Picture, noise background.Noise) float64 {
	var still, count float64
	for i := 0; i < len(b); i += 1 + len(b)/12 {
		still, count = still+j.markStill(v, b[i], earlier, noise), count+float64(b[i].to-b[i].from)
	}
	return still / count
}

// ghostliness is how many times stronger a blob's outline is in the background
// than in the frame: whichever holds the object has the outline. It is measured
// in the given number of places, where the blob borders on no other object.
func (v *View) ghostliness(b blob) (ratio float64, places int) {
	var inFrame, inBackground float64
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
		// Roots keep a few strong edges from outvoting the rest of the outline.
		inFrame += math.Sqrt(float64(v.Frame.Difference(in, v.Frame, out)) + 4)
		inBackground += math.Sqrt(float64(v.Background.Difference(in, v.Background, out)) + 4)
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
	return math.Pow(inBackground/max(inFrame, 1), 2), places
}

// isGhost tells whether a still blob is scenery that something used to hide.
// Where the background was only glimpsed, it gets no benefit of the doubt.
func (v *View) isGhost(b blob, noise background.Noise) bool {
	ratio, _ := v.ghostliness(b)
	middle := b[len(b)/2]
	glimpsed := noise.Evidence[middle.y*v.Frame.Width+(middle.from+middle.to)/2] < 5
	return ratio > 1.4 || glimpsed && ratio > 0.9
}

// FindJoinedGhosts looks for ghosts that touch moving objects, as the still
// parts of blobs. Part of an outline proves less than the whole, so they need
// a clearer one, and stay in the mask until the model has replaced them.
func (j *Judge) FindJoinedGhosts(v *View, noise background.Noise, earlier *picture.Picture) {
	const smallest, fewestPlaces, clearRatio = 100, 50, 2.5
	width := v.Frame.Width
	clear(j.still)
	for _, b := range v.objects {
		for _, r := range b {
			j.markStill(v, r, earlier, noise)
		}
	}
	for _, part := range blobsOf(j.still, width) {
		if part.area() < smallest {
			continue
		}
		if ratio, places := v.ghostliness(part); ratio > clearRatio && places > max(fewestPlaces, len(part)/2) {
			v.ghosts = append(v.ghosts, part)
		}
	}
}
