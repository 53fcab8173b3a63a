package align

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/picture"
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

// read sets dst[from:to] to the plane's values at those points.
func (s *sampling) read(dst, plane []float32, from, to int) {
	interpolate(dst[from:to], plane, plane[s.width:], s.places[from:], s.across[from:], s.down[from:])
}

// readSteady is read for points whose places follow each other, which needs no gathers.
func (s *sampling) readSteady(dst, plane []float32, from, to int) {
	plane = plane[int(s.places[from]):]
	interpolateSteady(dst[from:to], plane, plane[s.width:], s.across[from:], s.down[from:])
}

// Warp sets each pixel of the planes in dst to the value of the planes in src
// at the point to which the pose maps it. Where that is outside, it takes the
// nearest value, and marks the pixel in outside, which may be nil.
func (p Pose) Warp(dst, src [][]float32, outside []uint8, width int) {
	const shortestSteady = 4
	var s sampling
	height, columns, zeros, steady := len(src[0])/width, make([]float32, width), make([]float32, width), make([]uint8, width-1)
	for x := range columns {
		columns[x] = float32(x)
	}
	for y := range height {
		s.set(p.After(zoom(1, 0, float64(y))), columns, zeros, width, height)
		if outside != nil {
			picture.MarkPositive(outside[y*width:][:width], s.outside)
		}
		// A camera moves little, so most of a row is a few shifted stretches.
		markSteady(steady, s.places)
		done := 0
		for from, last := range picture.Spans(steady) {
			if last-from >= shortestSteady {
				for c, plane := range src {
					s.read(dst[c][y*width:], plane, done, from)
					s.readSteady(dst[c][y*width:], plane, from, last+1)
				}
				done = last + 1
			}
		}
		for c, plane := range src {
			s.read(dst[c][y*width:], plane, done, width)
		}
	}
}
