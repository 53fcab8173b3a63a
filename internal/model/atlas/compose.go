package atlas

import (
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

const (
	// sameView is the likeness at which a keyframe is trusted to show the view.
	sameView = 0.35
	// mostMisses is how often in a row it may fall short of that and still be kept.
	mostMisses = 5
)

// A layer is a keyframe laid over the view, in its light: luma, chroma and weight.
type layer [4][]float32

type worker struct {
	search  align.Search
	frame   *picture.Picture
	weights []float32
	outside []uint8
	rows    [][]float32
}

// Compose sets dst to the background of the current view and a margin round it.
// The view is the template of the frame numbered now. Each pixel takes the look
// that most keyframes agree on; where none shows it, its evidence is 0.
func (a *Atlas) Compose(dst background.Estimate, view *align.Template, now int) {
	if a.workers == nil {
		a.workers, a.layers = make([]worker, parallel.Workers(a.threads)), make([]layer, votes)
	}
	chosen := a.choose(now)
	used, drifts := make([]layer, len(chosen)), make([]align.Pose, len(chosen))
	parallel.For(a.threads, len(chosen), func(w, i int) {
		k, guess := chosen[i], chosen[i].pose
		if k.misses++; a.lay(&a.workers[w], &a.layers[i], dst.Picture, view, k, now) {
			used[i], drifts[i], k.misses = a.layers[i], guess.Inverse().After(k.pose).Rigid(a.width, a.height), 0
		}
	})
	a.correct(chosen, drifts)
	used = slices.DeleteFunc(used, func(l layer) bool { return l[0] == nil })
	const tile = 1024
	pixels := dst.Width * dst.Height
	parallel.For(a.threads, (pixels+tile-1)/tile, func(w, i int) {
		if a.workers[w].rows == nil {
			a.workers[w].rows = slices.Collect(slices.Chunk(make([]float32, (votes+sums)*tile), tile))
		}
		vote(dst, used, i*tile, min((i+1)*tile, pixels), a.workers[w].rows)
	})
}

// correct passes on each chosen keyframe's drift to those that were taken nearest to
// it, which have drifted alike. It drops those that keep failing.
func (a *Atlas) correct(chosen []*Keyframe, drifts []align.Pose) {
	for _, k := range a.keyframes {
		if k.misses == 0 && slices.Contains(chosen, k) {
			continue
		}
		drift, least := align.Rest, math.MaxInt
		for i, found := range chosen {
			if apart := max(found.index-k.index, k.index-found.index); found.misses == 0 && apart < least {
				drift, least = drifts[i], apart
			}
		}
		k.pose = k.pose.After(drift)
	}
	a.keyframes = slices.DeleteFunc(a.keyframes, func(k *Keyframe) bool { return k.misses > mostMisses })
}

// lay aligns a keyframe to the view and resamples it, unless it shows something else.
func (a *Atlas) lay(w *worker, l *layer, canvas *picture.Picture, view *align.Template, k *Keyframe, now int) bool {
	pixels := canvas.Width * canvas.Height
	if w.frame == nil {
		w.frame, w.weights, w.outside = picture.New(a.width, a.height), make([]float32, a.width*a.height), make([]uint8, pixels)
	}
	for c, plane := range w.frame.Planes {
		picture.FromBytes(plane, k.values[c], picture.Zero[c])
	}
	spoilMasked(w.frame.Planes[0], k.weights)
	match := w.search.Track(view, w.frame, k.pose)
	if match.Likeness < sameView && !view.Featureless() || math.IsNaN(match.Pose.Reach(1, 1)) {
		return false
	}
	k.pose = match.Pose
	if l[0] == nil {
		copy(l[:], slices.Collect(slices.Chunk(make([]float32, len(l)*pixels), pixels)))
	}
	picture.FromBytes(w.frame.Planes[0], k.values[0], 0)
	picture.FromBytes(w.weights, k.weights, 0)
	toView := align.Shift(float64(a.width-canvas.Width)/2, float64(a.height-canvas.Height)/2)
	k.pose.After(toView).Resample(l[:], canvas.Width, append(w.frame.Planes[:], w.weights), a.width, w.outside)
	// A frame of this very moment has its objects where they are now.
	trust := vec.If[float32](k.weights[0] <= sighting && max(k.index-now, now-k.index) <= 2, 0.4, 1) / sighting
	relight(l[0], l[1], l[2], l[3], w.outside, 1/max(match.Contrast, 0.3), match.Offset, trust)
	return true
}

// sums is the number of rows that vote needs, besides one for each layer.
const sums = 8

// vote settles some of dst's pixels.
func vote(dst background.Estimate, layers []layer, from, to int, rows [][]float32) {
	count := to - from
	support, s := rows[sums:], rows[:sums]
	for _, row := range rows {
		clear(row)
	}
	y, cb, cr := dst.Picture.Planes[0][from:to], dst.Picture.Planes[1][from:to], dst.Picture.Planes[2][from:to]
	clear(y)
	clear(cb)
	clear(cr)
	for i, l := range layers {
		for j, m := range layers[:i] {
			addSupport(support[i][:count], support[j], l[0][from:], l[1][from:], l[2][from:], l[3][from:], m[0][from:], m[1][from:], m[2][from:], m[3][from:])
		}
	}
	picture.Fill(s[0], -1)
	for i, l := range layers {
		keepBest(y, cb, cr, s[0], support[i], l[0][from:], l[1][from:], l[2][from:], l[3][from:])
	}
	clear(s[0])
	for _, l := range layers {
		addMoments(s[0][:count], s[1], s[2], s[3], s[4], s[5], s[6], s[7], y, cb, cr, l[0][from:], l[1][from:], l[2][from:], l[3][from:])
	}
	settle(y, cb, cr, dst.Usual[from:], dst.Wide[from:], dst.Chroma[from:], dst.Evidence[from:], s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7])
}

// toCanvas maps a frame to a canvas, given the pose from the canvas's view to the frame.
func toCanvas(frame *picture.Picture, canvas background.Estimate, pose align.Pose) align.Pose {
	return align.Shift(float64(canvas.Width-frame.Width)/2, float64(canvas.Height-frame.Height)/2).After(pose.Inverse())
}

// Clear sets dst's luma to a frame's, less what is surely not the canvas's background. Its other planes are spoilt.
func Clear(dst, frame *picture.Picture, canvas background.Estimate, match align.Match) {
	toCanvas(frame, canvas, match.Pose).Resample(dst.Planes[:2], dst.Width, [][]float32{canvas.Picture.Planes[0], canvas.Evidence}, canvas.Width, nil)
	preferKnown(dst.Planes[0], dst.Planes[1], frame.Planes[0], match.Contrast, match.Offset)
}

// Show sets dst to the part of a composed background that a frame shows, in the frame's
// light. Ground that is unknown is taken from an earlier frame that has been aligned.
func Show(dst, canvas background.Estimate, match align.Match, earlier *picture.Picture) {
	const known = 7 // the picture, and the noise up to its evidence
	toCanvas(dst.Picture, canvas, match.Pose).Resample(dst.All()[:known], dst.Width, canvas.All()[:known], canvas.Width, nil)
	b, e := dst.Picture.Planes, earlier.Planes
	fillUnknown(b[0], b[1], b[2], dst.Brighter, dst.Darker, dst.Wide, dst.Evidence, e[0], e[1], e[2], match.Contrast, match.Offset)
}
