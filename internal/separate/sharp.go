package separate

import (
	"slices"
	"sync"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A sharp picture supplies the detail that is finer than the analysis. It is
// pieced together from the parts of frames that showed the background, and
// never changes once made.
type sharp struct {
	pix     []byte
	reduced func() *picture.Picture
}

func newSharp(grid *picture.Grid, pix []byte) *sharp {
	return &sharp{pix, sync.OnceValue(func() *picture.Picture {
		reduced := picture.New(grid.Width, grid.Height)
		grid.Reduce(reduced, pix)
		return reduced
	})}
}

// relight writes the background at full size: its own light and colour, with
// the sharp picture's detail.
func (s *sharp) relight(dst []byte, grid *picture.Grid, background, change *picture.Picture) {
	for c, plane := range change.Planes {
		vec.Combine([][]float32{plane}, [][]float32{background.Planes[c], s.reduced().Planes[c]}, []float32{1, -1}, 0, len(plane))
	}
	grid.Enlarge(dst, s.pix, change)
}

// sharpen takes new detail from a frame, except where it is hidden.
func (s *scene) sharpen(r *Result, frame *frames.Frame) {
	grid := s.grid
	if grid.Factor == 1 || r.pose != align.Rest {
		return
	}
	if s.sharp == nil {
		back := s.newPicture()
		defer s.sparePictures.put(&back)
		r.light.Render(back)
		s.sharp = newSharp(grid, make([]byte, len(frame.Pix)))
		grid.Enlarge(s.sharp.pix, nil, back)
	}
	pix := slices.Clone(frame.Pix)
	r.markHidden(s.hidden)
	for y := range grid.FrameHeight {
		for from, to := range picture.Spans(s.hidden[min(y/grid.Factor, grid.Height-1)*grid.Width:][:grid.Width]) {
			at := 3 * (y*grid.FrameWidth + from*grid.Factor)
			copy(pix[at:][:3*(to-from)*grid.Factor], s.sharp.pix[at:])
		}
	}
	s.sharp = newSharp(grid, pix)
}
