package separate

import (
	"image"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/mask"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// A Result is one frame's mask and background. It stays at the size of the
// analysis until they are asked for, which any goroutine may do.
type Result struct {
	// Still says that this frame's background stands for its window.
	Still bool

	owner *Separator
	index int
	time  time.Duration
	// view is in the background's coordinates, which pose maps to the frame's.
	view  mask.View
	pose  align.Pose
	light background.Light
	sharp *sharp
	// glimpse is a few of the frame's pixels, which outlast its pictures.
	glimpse glimpse
	// If the pose is not Rest, unaligned is the frame as it came, and outside
	// marks the parts of the background that it does not show.
	unaligned *picture.Picture
	outside   []uint8
}

func (s *Separator) newResult(index int, at time.Duration) *Result {
	r := s.spareResults.get(func() *Result { return &Result{owner: s, view: mask.View{Marks: make([]uint8, s.pixels())}} })
	r.Still, r.index, r.time = false, index, at
	return r
}

func (s *Separator) newPicture() *picture.Picture {
	return s.sparePictures.get(func() *picture.Picture { return picture.New(s.grid.Width, s.grid.Height) })
}

// load sets the result's frame, as it came.
func (r *Result) load(frame *frames.Frame) {
	r.dropPictures()
	r.view.Frame, r.pose = r.owner.newPicture(), align.Rest
	r.owner.grid.Reduce(r.view.Frame, frame.Pix)
	r.glimpse.take(r.view.Frame)
}

// dropPictures gives up the frame and the background as soon as the model is
// done with them, so that the next frame finds their storage in cache.
func (r *Result) dropPictures() {
	r.owner.sparePictures.put(&r.view.Frame)
	r.owner.sparePictures.put(&r.view.Background)
}

// Release gives the result's storage back. It must not be used again.
func (r *Result) Release() {
	r.dropPictures()
	r.sharp, r.light = nil, background.Light{}
	r.owner.sparePictures.put(&r.unaligned)
	r.owner.spareResults.put(&r)
}

// Spans yields the start and the end of each stretch of the frame's pixels that
// is foreground. None is longer than its row.
func (r *Result) Spans(yield func(from, to int) bool) {
	if r.view.Cover == 0 {
		return
	}
	for from, to := range r.owner.grid.Outline(r.view.Scores, r.view.Marks) {
		if !r.owner.region.trim(from, to, yield) {
			return
		}
	}
}

// Mask writes 255 for each pixel of the frame that is foreground, and 0 for the rest.
func (r *Result) Mask(dst []byte) {
	clear(dst)
	for from, to := range r.Spans {
		picture.Mark(dst[from:to])
	}
}

// An Object is one connected part of a mask, in the frame's pixels.
type Object struct {
	Box  image.Rectangle
	Area int
}

// Objects describes the mask, to within the size of the analysis.
func (r *Result) Objects() (objects []Object) {
	if r.view.Cover == 0 {
		return nil
	}
	grid, marks := r.owner.grid, r.owner.region.trimReduced(r.view.Marks)
	for box, area := range mask.Shapes(marks, grid.Width) {
		box = image.Rectangle{Min: box.Min.Mul(grid.Factor), Max: box.Max.Mul(grid.Factor)}
		objects = append(objects, Object{box, area * grid.Factor * grid.Factor})
	}
	return objects
}

// restore carries the scores and marks over to the frame's own coordinates.
// The blobs stay in the background's, for the model to learn from.
func (r *Result) restore(w *worker) {
	if r.pose != align.Rest && r.view.Cover > 0 {
		r.pose.Inverse().Warp([][]float32{w.scores}, [][]float32{r.view.Scores}, nil, r.owner.grid.Width)
		r.view.Scores, w.scores = w.scores, r.view.Scores
		picture.MarkPositive(r.view.Marks, r.view.Scores)
	}
}

// Background writes the frame's background as blue, green and red bytes.
func (r *Result) Background(dst []byte) {
	s := r.owner
	back, other := s.newPicture(), s.newPicture()
	defer s.sparePictures.put(&back)
	defer s.sparePictures.put(&other)
	r.light.Render(back)
	switch {
	case r.pose != align.Rest:
		// Where the camera has moved past the model, the frame is all there is.
		beyond := make([]uint8, len(r.outside))
		r.pose.Inverse().Warp(other.Planes[:], back.Planes[:], beyond, s.grid.Width)
		other.CopyMarked(r.unaligned, beyond)
		s.grid.Enlarge(dst, nil, other)
	case r.sharp != nil:
		r.sharp.relight(dst, s.grid, back, other)
	default:
		s.grid.Enlarge(dst, nil, back)
	}
}

// setPose lays the frame over the background.
func (r *Result) setPose(pose align.Pose) {
	if r.pose = pose; pose == align.Rest {
		return
	}
	if r.outside == nil {
		r.outside = make([]uint8, len(r.view.Marks))
	}
	r.view.Frame, r.unaligned = r.owner.newPicture(), r.view.Frame
	pose.Warp(r.view.Frame.Planes[:], r.unaligned.Planes[:], r.outside, r.unaligned.Width)
	r.glimpse.take(r.view.Frame)
}

// markHidden sets a plane to the pixels at which the frame does not show the background.
func (r *Result) markHidden(hidden []uint8) {
	if clear(hidden); r.pose != align.Rest {
		copy(hidden, r.outside)
	}
	r.view.MarkObjects(hidden)
	r.view.MarkGhosts(hidden)
}
