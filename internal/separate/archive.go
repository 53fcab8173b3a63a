package separate

import (
	"io"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/archive"
	"github.com/bgsplit/bgsplit/internal/background"
)

// stateVersion changes with the layout that Save writes.
const stateVersion = 1

// Save writes all that has been learned. Call it between calls of Split.
func (s *Separator) Save(w io.Writer) error { return archive.Write(w, s.archive) }

// Resume takes the place of Survey, and goes on exactly where Save was called.
func (s *Separator) Resume(r io.Reader) error { return archive.Read(r, s.archive) }

// Adopt takes the place of Survey, and starts this video with what was learned
// from another of the same size.
func (s *Separator) Adopt(r io.Reader) error {
	if err := s.Resume(r); err != nil {
		return err
	}
	if s.scene != nil {
		s.scene.model.Renumber(s.next)
		s.scene.latestTime, s.scene.cuts = 0, cutWatch{}
	}
	s.next = 0
	return nil
}

func (s *Separator) archive(a *archive.Archive) {
	anyInt := func(name string, value int) int { return a.Int(name, value, 0, background.LargestIndex) }
	version := anyInt("version", stateVersion)
	a.Require(version == stateVersion, "its version is %d, and this release reads up to %d", version, stateVersion)
	g := s.grid
	width, height, factor := anyInt("width", g.FrameWidth), anyInt("height", g.FrameHeight), anyInt("scale", g.Factor)
	a.Require(width == g.FrameWidth && height == g.FrameHeight,
		"it was learned from frames of %dx%d, and these are %dx%d", width, height, g.FrameWidth, g.FrameHeight)
	a.Require(factor == g.Factor, "it was learned at a scale of 1/%d, and this run's is 1/%d", factor, g.Factor)
	s.next = anyInt("frame number", s.next)

	started := s.scene != nil
	if a.Values(&started); started && a.Reading() {
		s.scene = s.newScene(background.New(g.Width, g.Height, s.options.model()))
	}
	if s.scene != nil {
		s.scene.archive(a)
	}
}

func (s *scene) archive(a *archive.Archive) {
	s.model.Archive(a)
	a.Floats(slices.Concat(s.latest.Planes[:], s.earlier.Planes[:], [][]float32{s.hiddenFor, s.suspicion})...)
	a.Values(&s.latestTime, &s.camera.pose, &s.cuts.cover, &s.cuts.jumped, &s.cuts.lastSeen)
	a.Require(!math.IsNaN(s.camera.pose.Inverse().Reach(1, 1)), "its camera pose is impossible")
	s.unfitted = a.Int("count of columns", s.unfitted, 0, background.LargestIndex)
	s.camera.away = a.Int("count of frames", s.camera.away, 0, background.LargestIndex)

	sharpened := s.sharp != nil
	if a.Values(&sharpened); sharpened && a.Reading() {
		s.sharp = newSharp(s.grid, make([]byte, 3*s.grid.FrameWidth*s.grid.FrameHeight))
	}
	if s.sharp != nil {
		a.Bytes(s.sharp.pix)
	}
	if a.Reading() {
		s.updateTemplate()
	}
}
