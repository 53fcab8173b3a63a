package subtract

import (
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// sameLook is how far noise moves a pixel, in levels summed over its channels.
const sameLook = 14

// A pixelSample is pixels from all over a frame, for quick comparisons.
type pixelSample [251][3]float32

func (s *pixelSample) take(p *picture.Picture) {
	for i := range s {
		at := i * p.Width * p.Height / len(s)
		s[i] = [3]float32{p.Planes[0][at], p.Planes[1][at], p.Planes[2][at]}
	}
}

// unchanged is the share of the picture that is the same in two frames.
func (s *pixelSample) unchanged(other *pixelSample) float64 {
	same := 0
	for i, a := range s {
		if b := other[i]; vec.Abs(a[0]-b[0])+vec.Abs(a[1]-b[1])+vec.Abs(a[2]-b[2]) < sameLook {
			same++
		}
	}
	return float64(same) / float64(len(s))
}
