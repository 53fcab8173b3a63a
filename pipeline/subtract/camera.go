package subtract

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A camera is where the view has got to, relative to the background.
type camera struct {
	template *align.Template // nil if frames are not aligned
	pose     align.Pose
	// away counts the frames since the view was last near the background's.
	away int
}

// Shares of the picture's width. The background follows a view that stays
// further off than near, or gets further than far; so it does not follow a shake.
const near, far = 0.015, 0.12

func (c *camera) offset(a *analysis) float64 {
	grid := a.owner.grid
	return a.pose.Reach(grid.Width, grid.Height) / float64(grid.Width)
}

func (s *scene) updateTemplate() {
	if s.options.Align != "off" {
		fitted := s.newPicture()
		defer s.sparePictures.put(&fitted)
		s.model.Fitted().Render(fitted)
		s.camera.template = align.NewTemplate(fitted)
	}
}

// locate finds a frame's pose, and aligns it.
func (s *scene) locate(w *worker, a *analysis) { s.camera.locate(w, a, s.options.Align == "on") }

func (c *camera) locate(w *worker, a *analysis, eager bool) {
	if c.template != nil {
		a.setPose(w.search.Locate(c.template, a.view.Frame, c.pose, eager))
	}
}

// follow notes a batch's poses, and tells whether the background should move
// to the last of them.
func (c *camera) follow(batch []*analysis, stride int) bool {
	for _, a := range batch {
		if c.away++; c.offset(a) < near {
			c.away = 0
		}
	}
	last := batch[len(batch)-1]
	c.pose = last.pose
	return c.away >= 2*stride || c.offset(last) > vec.If(c.away >= BatchSize, far/2, far)
}

// moveTo carries all that is known over to a frame's own coordinates. What
// comes into view starts as that frame shows it.
func (s *scene) moveTo(a *analysis) {
	s.observe(a)
	toBackground, width := a.pose.Inverse(), s.grid.Width
	s.model.Move(func(dst, src [][]float32) { toBackground.Warp(dst, src, nil, width) })
	// Many cameras leave a dark rim round the picture, which is not scenery.
	const rimWidth = 2
	rim := slices.Repeat([]float32{1}, len(s.due))
	for y := rimWidth; y < s.grid.Height-rimWidth; y++ {
		clear(rim[y*width+rimWidth : (y+1)*width-rimWidth])
	}
	planes := slices.Concat(s.latest.Planes[:], s.earlier.Planes[:], [][]float32{s.hiddenFor, s.ghostVotes, rim})
	before := slices.Collect(slices.Chunk(slices.Concat(planes...), len(s.due)))
	toBackground.Warp(planes, before, nil, width)
	picture.MarkPositive(s.due, rim) // and all beyond it
	s.model.Replace(a.index, a.unaligned, s.due)
	s.camera.pose, s.camera.away, s.detail, s.warmUp = align.Rest, 0, nil, nil
}
