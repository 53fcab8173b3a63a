package subtract

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/picture"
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

func (c *camera) offset(r *Result) float64 {
	grid := r.owner.grid
	return r.pose.Reach(grid.Width, grid.Height) / float64(grid.Width)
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
func (s *scene) locate(w *worker, r *Result) { s.camera.locate(w, r, s.options.Align == "on") }

func (c *camera) locate(w *worker, r *Result, eager bool) {
	if c.template != nil {
		r.setPose(w.search.Locate(c.template, r.view.Frame, c.pose, eager))
	}
}

// follow notes a batch's poses, and tells whether the background should move
// to the last of them.
func (c *camera) follow(results []*Result, stride int) bool {
	for _, r := range results {
		if c.away++; c.offset(r) < near {
			c.away = 0
		}
	}
	last := results[len(results)-1]
	c.pose = last.pose
	return c.away >= 2*stride || c.offset(last) > vec.If(c.away >= BatchSize, far/2, far)
}

// moveTo carries all that is known over to a frame's own coordinates. What
// comes into view starts as that frame shows it.
func (s *scene) moveTo(r *Result) {
	s.observe(r)
	toBackground, width := r.pose.Inverse(), s.grid.Width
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
	s.model.Replace(r.index, r.unaligned, s.due)
	s.camera.pose, s.camera.away, s.detail, s.warmUp = align.Rest, 0, nil, nil
}
