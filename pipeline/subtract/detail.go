package subtract

import (
	"sync"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A detail is a full-size background, for what is finer than the analysis. It is
// pieced together from the parts of frames that showed the background, and
// never changes once made.
type detail struct {
	pix     []byte
	reduced func() *picture.Picture
}

func newDetail(grid *picture.Grid, pix []byte) *detail {
	return &detail{pix, sync.OnceValue(func() *picture.Picture {
		reduced := picture.New(grid.Width, grid.Height)
		grid.Reduce(reduced, grid.Packed(pix))
		return reduced
	})}
}

// relight writes the background at full size: its own light and colour, with
// this detail.
func (d *detail) relight(dst []byte, grid *picture.Grid, background, change *picture.Picture) {
	for c, plane := range change.Planes {
		vec.Combine([][]float32{plane}, [][]float32{background.Planes[c], d.reduced().Planes[c]}, []float32{1, -1}, 0, len(plane))
	}
	grid.Enlarge(dst, d.pix, change)
}

// updateDetail takes it afresh from a frame, except where it is hidden.
func (s *scene) updateDetail(a *analysis) {
	grid := s.grid
	if grid.Factor == 1 || a.pose != align.Rest || a.full == nil {
		return
	}
	if s.detail == nil {
		back := s.newPicture()
		defer s.sparePictures.put(&back)
		a.light.Render(back)
		s.detail = newDetail(grid, make([]byte, 3*grid.FrameWidth*grid.FrameHeight))
		grid.Enlarge(s.detail.pix, nil, back)
	}
	pix := grid.Pack(a.full)
	a.markHidden(s.hidden)
	for y := range grid.FrameHeight {
		for from, to := range picture.Runs(s.hidden[min(y/grid.Factor, grid.Height-1)*grid.Width:][:grid.Width]) {
			at := 3 * (y*grid.FrameWidth + from*grid.Factor)
			copy(pix[at:][:3*(to-from)*grid.Factor], s.detail.pix[at:])
		}
	}
	s.detail = newDetail(grid, pix)
}
