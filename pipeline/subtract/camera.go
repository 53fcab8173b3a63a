package subtract

import (
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A camera is where the view has got to, relative to the background.
type camera struct {
	template *align.Template
	pose     align.Pose
	// away counts the frames since the view was last near the background's.
	away int
	// shake is the usual offset from one frame to the next.
	shake float64
}

// shakeMemory is the number of frames over which that is averaged.
const shakeMemory = 16

// Shares of the picture's width. A view that stays further off than near, or gets
// further than far, is on the move; a shake is neither.
const near, far = 0.025, 0.12

// surelyMoved is a likeness that a breaker does not reach by chance.
const surelyMoved = 0.55

// offset is how far a pose moves the picture, as a share of its width.
func (s *Subtractor) offset(pose align.Pose) float64 {
	return pose.Reach(s.grid.Width, s.grid.Height) / float64(s.grid.Width)
}

func (s *scene) updateTemplate() {
	fitted := s.newPicture()
	defer s.sparePictures.put(&fitted)
	s.model.Fitted().Render(fitted)
	s.camera.template = align.NewTemplate(fitted)
}

// locate finds a frame's pose.
func (c *camera) locate(w *worker, a *analysis) {
	if mode := a.owner.options.Align; mode == "off" {
		a.match = w.search.Compare(c.template, a.view.Frame, align.Rest)
	} else {
		a.match = w.search.Locate(c.template, a.view.Frame, c.pose, mode == "on")
	}
}

// departs notes a frame's pose, and tells whether the camera has set off.
func (c *camera) departs(a *analysis) bool {
	s := a.owner
	offset := s.offset(a.match.Pose)
	if c.away++; offset < near+3*c.shake {
		c.away = 0
	}
	gone := c.away >= 2*max(s.stride, BatchSize) || offset > c.shake+vec.If(c.away >= BatchSize, far/2, far)
	if gone && a.match.Likeness > surelyMoved && !s.options.Freeze && !a.opens {
		return true
	}
	c.shake += (s.offset(a.match.Pose.After(c.pose.Inverse())) - c.shake) / shakeMemory
	c.pose = a.match.Pose
	return false
}
