package subtract

import (
	"cmp"
	"image"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// This file looks again, at full size, at small things in frames that were much reduced.

const (
	// muchReduced is the factor from which that is worth its time.
	muchReduced = 3
	// The closer looks at a frame have at most this part of its pixels in all.
	closerShare = 20
	// fineNoise is how much more variance the residual has at full size, where the background is from one frame.
	fineNoise = 3
)

// A closerLook is the mask of one box of the analysis, at full size.
type closerLook struct {
	box   image.Rectangle
	marks []uint8
}

// lookCloser takes the smallest boxes of a frame that has been classified.
func (s *scene) lookCloser(w *worker, a *analysis) (looks []closerLook) {
	if s.grid.Factor < muchReduced || s.detail == nil || a.pose != align.Rest {
		return nil
	}
	area := func(box image.Rectangle) int { return box.Dx() * box.Dy() * s.grid.Factor * s.grid.Factor }
	boxes, left := slices.Clone(a.view.Boxes), s.grid.FrameWidth*s.grid.FrameHeight/closerShare
	slices.SortStableFunc(boxes, func(p, q image.Rectangle) int { return cmp.Compare(area(p), area(q)) })
	for i, box := range boxes {
		if area(box) > left || slices.ContainsFunc(boxes[:i], box.Overlaps) || slices.ContainsFunc(boxes[i+1:], box.Overlaps) {
			continue
		}
		marked, suspect := a.view.Within(box)
		if !suspect {
			continue
		}
		left -= area(box)
		v := s.enlarge(w, a, box)
		w.closer.Classify(v, w.team)
		// Nobody is lost by a second opinion.
		if 2*v.Cover*float64(box.Dx()*box.Dy()) >= float64(marked) {
			looks = append(looks, closerLook{box, v.Marks})
		}
	}
	return looks
}

// enlarge gives the view of a box at full size. What is known only at the size of the analysis is interpolated.
func (s *scene) enlarge(w *worker, a *analysis, box image.Rectangle) *mask.View {
	factor, coarse := s.grid.Factor, &a.view
	fine := image.Rectangle{Min: box.Min.Mul(factor), Max: box.Max.Mul(factor)}
	width, pixels := fine.Dx(), fine.Dx()*fine.Dy()
	known := slices.Concat(coarse.Noise.Planes(), coarse.Background.Planes[:], s.detail.reduced().Planes[:],
		[][]float32{coarse.Frame.Planes[0], coarse.Previous.Planes[0], coarse.Earlier.Planes[0], coarse.HiddenFor})
	count := len(known) + 7
	w.closerPlanes = slices.Grow(w.closerPlanes[:0], count*pixels)[:count*pixels]
	planes := slices.Collect(slices.Chunk(w.closerPlanes, pixels))
	scale := 1 / float64(factor)
	toCoarse := align.Pose{scale, 0, float64(box.Min.X) + (scale-1)/2, 0, scale, float64(box.Min.Y) + (scale-1)/2, 0, 0, 1}
	toCoarse.Resample(planes[:len(known)], width, known, s.grid.Width, nil)
	take := func(n int) (taken [][]float32) {
		taken, planes = planes[:n], planes[n:]
		return taken
	}
	noise, back, reduced, times, hiddenFor := take(6), take(3), take(3), take(3), take(1)[0]
	crop := func(from picture.Raster) *picture.Picture {
		p := &picture.Picture{Width: width, Height: fine.Dy(), Planes: [3][]float32(take(3))}
		s.grid.Crop(p, from, fine.Min)
		return p
	}
	frame, detail := crop(a.full), crop(s.grid.Packed(s.detail.pix))
	for c := range detail.Planes {
		sharpen(back[c], reduced[c], detail.Planes[c], -picture.Zero[c])
		multiply(noise[c], fineNoise) // the variances come first
	}
	sharpen(times[1], times[0], frame.Planes[0], 0)
	sharpen(times[2], times[0], frame.Planes[0], 0)
	previous, earlier := *frame, *frame
	previous.Planes[0], earlier.Planes[0], detail.Planes = times[1], times[2], [3][]float32(back)
	return &mask.View{
		Frame: frame, Background: detail, Previous: &previous, Earlier: &earlier, HiddenFor: hiddenFor, Scores: take(1)[0], Marks: make([]uint8, pixels),
		Noise: background.Noise{Usual: noise[0], Wide: noise[1], Chroma: noise[2], Evidence: noise[3], Brighter: noise[4], Darker: noise[5]},
	}
}

// add puts a look's mask and objects into a result.
func (l closerLook) add(r *Result) {
	grid, region := r.owner.grid, r.owner.region
	corner, width := l.box.Min.Mul(grid.Factor), l.box.Dx()*grid.Factor
	for y := range len(l.marks) / width {
		row, at := l.marks[y*width:][:width], (corner.Y+y)*grid.FrameWidth+corner.X
		region.trim(row, at)
		for from, to := range picture.Runs(row) {
			r.runs = append(r.runs, int32(at+from), int32(at+to))
		}
	}
	for box, area := range mask.Shapes(l.marks, width) {
		r.objects = append(r.objects, Object{box.Add(corner).Add(r.origin), area})
	}
}
