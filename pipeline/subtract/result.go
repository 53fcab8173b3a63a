package subtract

import (
	"image"
	"iter"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A Result is what was found in one frame. Later frames do not change it, and
// any number of goroutines may read it. It is small: each picture is drawn when
// it is asked for.
type Result struct {
	owner        *Subtractor
	origin       image.Point
	startsWindow bool
	change       Change
	runs         []int32 // the start and the end of each
	objects      []Object
	logOdds      logOdds
	background   backdrop
	sparse       []uint8 // the solver's S, with Options.Exact
}

// An Object is one connected part of a mask.
type Object struct {
	Box image.Rectangle
	// Area is in pixels.
	Area int
}

// conclude makes the result of a frame that has been classified. Closer looks take the place of their boxes.
func (a *analysis) conclude(w *worker, detail *detail, looks ...closerLook) {
	grid, region := a.owner.grid, a.owner.region
	if watch := a.owner.watcher; watch != nil && !a.held {
		watch(a.index, &a.view, a.pose)
	}
	r := &Result{owner: a.owner, origin: a.origin, change: a.change, background: backdrop{light: a.light, pose: a.pose, detail: detail}}
	a.result, r.startsWindow = r, a.startsScene || a.index%a.owner.options.Window == 0
	scores, marks, changed := a.view.Scores, a.view.Marks, image.Rectangle{}
	for _, box := range a.view.Boxes {
		changed = changed.Union(box)
	}
	if a.pose != align.Rest { // so back to the frame's own coordinates
		a.pose.Inverse().Warp([][]float32{w.warpedScores}, [][]float32{scores}, w.warpedMarks, grid.Width)
		r.background.keepUnseen(a.unaligned, w.warpedMarks)
		scores, marks, changed = w.warpedScores, w.warpedMarks, image.Rect(0, 0, grid.Width, grid.Height)
		picture.MarkPositive(marks, scores)
	}
	r.logOdds = newLogOdds(scores, grid.Width, changed)
	if a.view.Cover == 0 && looks == nil {
		return
	}
	for _, look := range looks {
		for y := look.box.Min.Y; y < look.box.Max.Y; y++ {
			at := y*grid.Width + look.box.Min.X
			clear(marks[at:][:look.box.Dx()])
			picture.Fill(scores[at:][:look.box.Dx()], -1)
		}
	}
	w.runs = w.runs[:0]
	for from, to := range grid.Outline(scores, marks) {
		w.runs = region.appendWatched(w.runs, from, to)
	}
	r.runs = slices.Clone(w.runs)
	for box, area := range mask.Shapes(region.trimReduced(marks), grid.Width) {
		box = image.Rectangle{Min: box.Min.Mul(grid.Factor), Max: box.Max.Mul(grid.Factor)}
		r.objects = append(r.objects, Object{box.Add(r.origin), area * grid.Factor * grid.Factor})
	}
	for _, look := range looks {
		look.add(r)
	}
	if looks != nil {
		slices.Sort(r.runs) // no two overlap, so each start stays before its end
	}
}

// concludeHeld makes a result in which nothing is marked.
func (a *analysis) concludeHeld(w *worker, detail *detail) {
	a.view.Boxes, a.view.Cover = nil, 0
	a.conclude(w, detail)
}

// Bounds are the frame's. The mask, the confidence and the objects share them.
func (r *Result) Bounds() image.Rectangle {
	return image.Rectangle{Max: image.Pt(r.owner.grid.FrameWidth, r.owner.grid.FrameHeight)}.Add(r.origin)
}

// StartsWindow reports whether the frame is the first of a window or of a new
// scene. The backgrounds of those frames sum up the video.
func (r *Result) StartsWindow() bool { return r.startsWindow }

// Objects describes the mask, to within a pixel of the analysis.
func (r *Result) Objects() []Object { return slices.Clone(r.objects) }

// Mask is 255 where the frame is foreground, and 0 elsewhere.
func (r *Result) Mask() *image.Gray {
	img := image.NewGray(r.Bounds())
	r.markRuns(img.Pix)
	return img
}

// DrawMask is Mask into the caller's storage, a byte a pixel.
func (r *Result) DrawMask(dst []byte) {
	clear(dst)
	r.markRuns(dst)
}

func (r *Result) markRuns(dst []byte) {
	for from, to := range r.Runs() {
		picture.Mark(dst[from:to])
	}
}

// Runs yields the start and the end of each stretch of foreground, counting
// pixels row by row from 0. None is longer than its row.
func (r *Result) Runs() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for run := range slices.Chunk(r.runs, 2) {
			if !yield(int(run[0]), int(run[1])) {
				return
			}
		}
	}
}
