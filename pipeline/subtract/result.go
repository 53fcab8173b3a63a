package subtract

import (
	"image"
	"iter"
	"math"
	"sync/atomic"
	"time"

	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/mask"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// A Result is what was found in one frame. Later frames do not change it, and
// any number of goroutines may read it. Each picture is drawn when it is asked for.
type Result struct {
	owner        *Subtractor
	index        int
	time         time.Duration
	origin       image.Point
	startsWindow bool
	// holders counts the caller, and the Subtractor while it learns.
	holders atomic.Int32
	// view is in the background's coordinates, which pose maps to the frame's.
	view   mask.View
	pose   align.Pose
	light  background.Light
	detail *detail
	// sample outlasts the view's pictures.
	sample pixelSample
	// If the pose is not Rest, unaligned is the frame as it came, and outside
	// marks the parts of the background that it does not show.
	unaligned *picture.Picture
	outside   []uint8
}

// Bounds are the frame's. The mask, the confidence and the objects share them.
func (r *Result) Bounds() image.Rectangle {
	return image.Rectangle{Max: image.Pt(r.owner.grid.FrameWidth, r.owner.grid.FrameHeight)}.Add(r.origin)
}

// StartsWindow reports whether the frame is the first of a window or of a new
// scene. The backgrounds of those frames sum up the video.
func (r *Result) StartsWindow() bool { return r.startsWindow }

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
		if r.view.Cover == 0 {
			return
		}
		for from, to := range r.owner.grid.Outline(r.view.Scores, r.view.Marks) {
			if !r.owner.region.trim(from, to, yield) {
				return
			}
		}
	}
}

// Confidence says how likely each pixel is to be foreground, from 0 to 255.
// The mask is the pixels from 128 up.
func (r *Result) Confidence() *image.Gray {
	img := image.NewGray(r.Bounds())
	r.DrawConfidence(img.Pix)
	return img
}

// DrawConfidence is Confidence into the caller's storage, a byte a pixel.
func (r *Result) DrawConfidence(dst []byte) {
	const even = 128
	grid, chances := r.owner.grid, make([]float32, len(r.view.Scores))
	for i, logOdds := range r.view.Scores {
		if i > 0 && logOdds == r.view.Scores[i-1] { // as most are, where nothing changed
			chances[i] = chances[i-1]
		} else {
			chances[i] = float32(255 / (1 + math.Exp(-float64(logOdds))))
		}
	}
	if r.pose != align.Rest && r.view.Cover == 0 { // restore had no need to move the scores
		moved := make([]float32, len(chances))
		r.pose.Inverse().Warp([][]float32{moved}, [][]float32{chances}, nil, grid.Width)
		chances = moved
	}
	grid.EnlargePlane(dst, chances)
	// Chances and scores cross the middle at slightly different places between two pixels of the analysis.
	marks := make([]byte, grid.FrameWidth*grid.FrameHeight)
	r.markRuns(marks)
	for i, mark := range marks {
		dst[i] = max(min(dst[i], mark|(even-1)), mark&even)
	}
	for i, watched := range r.owner.region.watched {
		dst[i] &= watched
	}
}

// An Object is one connected part of a mask.
type Object struct {
	Box image.Rectangle
	// Area is in pixels.
	Area int
}

// Objects describes the mask, to within a pixel of the analysis.
func (r *Result) Objects() (objects []Object) {
	if r.view.Cover == 0 {
		return nil
	}
	grid, marks := r.owner.grid, r.owner.region.trimReduced(r.view.Marks)
	for box, area := range mask.Shapes(marks, grid.Width) {
		box = image.Rectangle{Min: box.Min.Mul(grid.Factor), Max: box.Max.Mul(grid.Factor)}
		objects = append(objects, Object{box.Add(r.origin), area * grid.Factor * grid.Factor})
	}
	return objects
}

// Background is the scene without its objects, in the frame's light.
func (r *Result) Background() *BGR {
	size := r.Bounds().Size()
	img := &BGR{Pix: make([]byte, 3*size.X*size.Y), Stride: 3 * size.X, Width: size.X, Height: size.Y}
	r.DrawBackground(img.Pix)
	return img
}

// DrawBackground is Background into the caller's storage, three bytes a pixel.
func (r *Result) DrawBackground(dst []byte) {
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
	case r.detail != nil:
		r.detail.relight(dst, s.grid, back, other)
	default:
		s.grid.Enlarge(dst, nil, back)
	}
}

// Release lets a later frame use the result's storage, which is a little
// quicker than leaving it to the garbage collector. The result must not be used
// again; the pictures that it gave stay valid.
func (r *Result) Release() {
	if r.holders.Add(-1) == 0 {
		r.detail, r.light = nil, background.Light{}
		r.owner.sparePictures.put(&r.unaligned)
		r.owner.spareResults.put(&r)
	}
}
