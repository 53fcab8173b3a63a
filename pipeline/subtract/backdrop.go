package subtract

import (
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A backdrop is what it takes to draw one frame's background.
type backdrop struct {
	light  background.Light
	pose   align.Pose
	detail *detail
	// unseen is the frame's pixels that lie beyond the model, if the camera has
	// moved: run by run, and within a run plane by plane.
	unseen []float32
}

func (b *backdrop) keepUnseen(frame *picture.Picture, beyond []uint8) {
	for from, to := range picture.Runs(beyond) {
		for _, plane := range frame.Planes {
			b.unseen = append(b.unseen, plane[from:to]...)
		}
	}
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
	s, b := r.owner, r.background
	back, other := s.newPicture(), s.newPicture()
	defer s.sparePictures.put(&back)
	defer s.sparePictures.put(&other)
	b.light.Render(back)
	switch {
	case b.pose != align.Rest:
		beyond := make([]uint8, s.pixels())
		b.pose.Inverse().Warp(other.Planes[:], back.Planes[:], beyond, s.grid.Width)
		for from, to := range picture.Runs(beyond) {
			for _, plane := range other.Planes {
				b.unseen = b.unseen[copy(plane[from:to], b.unseen):]
			}
		}
		s.grid.Enlarge(dst, nil, other)
	case b.detail != nil:
		b.detail.relight(dst, s.grid, back, other)
	default:
		s.grid.Enlarge(dst, nil, back)
	}
}
