package subtract

import (
	"time"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A cutWatch looks for a change of scene: much of the picture turns to
// foreground from one frame to the next, or nearly all of it does gradually,
// and then nothing there moves.
type cutWatch struct {
	cover float64 // in the last frame
	// jumped says that the cover jumped too late in the last batch to tell.
	jumped bool
	// Where batches are too short to tell, afterJump is the first frame since
	// the jump, and waited counts the frames from that one on.
	afterJump pixelSample
	waited    int64
	// lastSeen is when much of the picture was last moving or background.
	lastSeen time.Duration
}

const (
	cutJump  = 0.3
	cutCover = 0.75
	// settling is the number of frames that show that a new scene is still.
	settling = 3
	// sameLook is how far noise moves a pixel, in levels summed over its channels.
	sameLook = 14
)

// findCut gives the first frame that belongs to another scene, or their number.
func (s *scene) findCut(batch []*analysis) int {
	if s.options.Freeze {
		return len(batch)
	}
	c, last := &s.cuts, batch[len(batch)-1]
	jumped, waited := c.jumped, c.waited
	c.jumped, c.waited = false, 0
	for i, a := range batch {
		jumped = jumped || a.view.Cover-c.cover > cutJump
		c.cover = a.view.Cover
		if a.view.Stationary < cutCover*0.9 {
			c.lastSeen = a.time
		}
		if jumped && waited == 0 {
			c.afterJump = a.sample
		}
		switch seen := waited + int64(len(batch)-i); {
		case a.time-c.lastSeen > time.Second:
			return i
		case jumped && seen <= settling:
			if c.jumped = true; len(batch) <= settling {
				c.waited = seen
			}
		case jumped && last.view.Cover > cutJump && c.afterJump.unchanged(&last.sample) > 1-last.view.Cover/2:
			return i
		}
		jumped, waited = false, 0
	}
	return len(batch)
}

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
