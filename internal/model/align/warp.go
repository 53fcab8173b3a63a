package align

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A sampling says where some points fall among the pixels of a plane.
type sampling struct {
	width                         int
	places, across, down, outside []float32 // outside is 0 or 1
}

// set maps points by a pose into a plane of the given size.
func (s *sampling) set(p Pose, xs, ys []float32, width, height int) {
	for _, row := range []*[]float32{&s.places, &s.across, &s.down, &s.outside} {
		*row = slices.Grow((*row)[:0], len(xs))[:len(xs)]
	}
	s.width = width
	place(s.places, s.across, s.down, s.outside, xs, ys, float32(p[0]), float32(p[1]), float32(p[2]),
		float32(p[3]), float32(p[4]), float32(p[5]), float32(p[6]), float32(p[7]), float32(p[8]), float32(width), float32(height))
}

// read sets dst to the plane's values at the points.
func (s *sampling) read(dst, plane []float32) {
	interpolate(dst[:len(s.places)], plane, plane[s.width:], s.places, s.across, s.down)
}

// Warp sets each pixel of the planes in dst to the value of the planes in src
// at the point to which the pose maps it. Where that is outside, it takes the
// nearest value, and marks the pixel in outside, which may be nil.
func (p Pose) Warp(dst, src [][]float32, outside []uint8, width int) {
	p.Resample(dst, width, src, width, outside)
}

// Resample is Warp between planes of two sizes.
func (p Pose) Resample(dst [][]float32, width int, src [][]float32, srcWidth int, outside []uint8) {
	var s sampling
	columns, zeros := make([]float32, width), make([]float32, width)
	for x := range columns {
		columns[x] = float32(x)
	}
	for y := range len(dst[0]) / width {
		s.set(p.After(Shift(0, float64(y))), columns, zeros, srcWidth, len(src[0])/srcWidth)
		if outside != nil {
			picture.MarkPositive(outside[y*width:][:width], s.outside)
		}
		for c, plane := range src {
			s.read(dst[c][y*width:], plane)
		}
	}
}
