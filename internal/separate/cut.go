package separate

import (
	"time"

	"github.com/bgsplit/bgsplit/internal/picture"
)

// A cutWatch looks for a change of scene: much of the picture turns to
// foreground from one frame to the next, or nearly all of it does gradually,
// and then nothing there moves.
type cutWatch struct {
	cover float64 // in the last frame
	// jumped says that the cover jumped too late in the last batch to tell.
	jumped bool
	// lastSeen is when much of the picture was last moving or background.
	lastSeen time.Duration
}

const (
	cutJump  = 0.3
	cutCover = 0.75
	// settling is the number of frames that show that a new scene is still.
	settling = 3
)

// findCut gives the first result that belongs to another scene, or their number.
func (s *scene) findCut(results []*Result) int {
	c, last := &s.cuts, results[len(results)-1]
	jumped := c.jumped
	c.jumped = false
	for i, r := range results {
		jumped = jumped || r.view.Cover-c.cover > cutJump
		c.cover = r.view.Cover
		if r.view.Still < cutCover*0.9 {
			c.lastSeen = r.time
		}
		switch {
		case r.time-c.lastSeen > time.Second:
			return i
		case jumped && i+settling >= len(results):
			c.jumped = true
		case jumped && last.view.Cover > cutJump && unchanged(r.view.Frame, last.view.Frame) > 1-last.view.Cover/2:
			return i
		}
		jumped = false
	}
	return len(results)
}

// unchanged is the share of the picture that is the same in two frames.
func unchanged(a, b *picture.Picture) float64 {
	const samples, tolerance = 1009, 14
	same := 0
	for i := range samples {
		if at := i * a.Width * a.Height / samples; a.Difference(at, b, at) < tolerance {
			same++
		}
	}
	return float64(same) / samples
}
