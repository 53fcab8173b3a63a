package mask

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// still tells whether a pixel looks as it did a moment earlier, to within noise
// or a small part of its contrast with the background.
func (v *View) still(at int, earlier *picture.Picture, noise background.Noise) bool {
	moved := v.Frame.Difference(at, earlier, at) - 0.1*v.Frame.Difference(at, v.Background, at) - 6
	return moved < 0 || moved*moved < 4*(noise.Usual[at]+noise.Chroma[at])
}

// stillShare estimates the share of a blob that is still.
func (v *View) stillShare(b blob, earlier *picture.Picture, noise background.Noise) float64 {
	var still, count int
	step := 1 + int(math.Sqrt(float64(b.area())/100))
	for _, r := range b {
		if (r.y-b[0].y)%step != 0 {
			continue
		}
		for at := r.y*earlier.Width + r.from; at < r.y*earlier.Width+r.to; at += step {
			if count++; v.still(at, earlier, noise) {
				still++
			}
		}
	}
	return float64(still) / float64(count)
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
		for x := r.from; x < r.to; x++ {
			if r.y > 0 && v.Marks[(r.y-1)*width+x] == 0 {
				cross(x, r.y, 0, -1)
			}
			if r.y < height-1 && v.Marks[(r.y+1)*width+x] == 0 {
				cross(x, r.y, 0, 1)
			}
		}
	}
	return math.Pow(inBackground/max(inFrame, 1), 2), places
}

// isGhost tells whether a still blob is scenery that something used to hide.
func (v *View) isGhost(b blob) bool {
	ratio, _ := v.ghostliness(b)
	return ratio > 1.4
}

// FindJoinedGhosts looks for ghosts that touch moving objects, as the still
// parts of blobs. Part of an outline proves less than the whole, so they need
// a clearer one, and stay in the mask until the model has replaced them.
func (j *Judge) FindJoinedGhosts(v *View, noise background.Noise, earlier *picture.Picture) {
	const smallest, fewestPlaces, clearRatio = 100, 50, 2.5
	width := v.Frame.Width
	j.still = append(j.still[:0], make([]uint8, len(v.Marks))...)
	for _, b := range v.objects {
		for _, r := range b {
			for at := r.y*width + r.from; at < r.y*width+r.to; at++ {
				if v.still(at, earlier, noise) {
					j.still[at] = picture.Marked
				}
			}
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
