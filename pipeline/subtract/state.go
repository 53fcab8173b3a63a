package subtract

import (
	"errors"
	"image"
	"io"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// stateVersion changes with the layout that WriteState writes. Version 2 is
// version 1 followed by what frames that come one at a time need, and Exact's window.
const stateVersion = 2

// A modelHeader tells someone who looks at the file what it was learned from.
type modelHeader struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Save writes all that has been learned as a model file, the same that
// `bgsplit run --save-model` writes and `--model` reads.
func (s *Subtractor) Save(w io.Writer) error {
	return state.Model.Content(modelHeader{s.options.Size.X, s.options.Size.Y}, s.WriteState)(w)
}

// Load takes the place of Prime: it reads a model file, and goes on exactly
// where that was saved. The frames and the scale must be the same. After an
// error, the Subtractor is as it was.
func (s *Subtractor) Load(r io.Reader) error {
	return state.Model.Read(r, new(modelHeader), s.ReadState)
}

// WriteState is Save without the file's heading and checksum, for a caller that
// keeps the state inside a file of its own.
func (s *Subtractor) WriteState(w io.Writer) error {
	if s.grid == nil {
		return errors.New("there is nothing to save before the first frame")
	}
	return state.Write(w, s.archive)
}

// ReadState is Load for what WriteState wrote.
func (s *Subtractor) ReadState(r io.Reader) error {
	loaded := &Subtractor{options: s.options, stride: s.stride}
	if err := state.Read(r, loaded.archive); err != nil {
		return err
	}
	s.setSize(loaded.options.Size)
	if s.next, s.timed, s.scene, s.window = loaded.next, loaded.timed, loaded.scene, loaded.window; s.scene != nil {
		s.scene.Subtractor = s
	}
	return nil
}

// Rewind says that the next frame is the first of another video of the same
// view. What has been learned is kept.
func (s *Subtractor) Rewind() {
	if s.scene != nil {
		s.scene.model.Renumber(s.next)
		s.scene.cuts, s.scene.warmUp = cutWatch{}, nil
	}
	if s.window != nil {
		s.window.Renumber(s.next)
	}
	s.next, s.timed = 0, timedFrame{}
}

func (s *Subtractor) archive(a *state.Archive) {
	anyInt := func(name string, value int) int { return a.Int(name, value, 0, background.LargestIndex) }
	version := anyInt("version", stateVersion)
	a.Require(version >= 1 && version <= stateVersion, "its version is %d, and this release reads up to %d", version, stateVersion)
	want := s.options.Size
	size := image.Pt(anyInt("width", want.X), anyInt("height", want.Y))
	a.Require(size == want || want == image.Point{},
		"it was learned from frames of %dx%d, and these are %dx%d", size.X, size.Y, want.X, want.Y)
	unusable := s.checkSize(size)
	if a.Require(unusable == nil, "%w", unusable); a.Failed() {
		return
	}
	s.setSize(size)
	factor := anyInt("scale", s.grid.Factor)
	a.Require(factor == s.grid.Factor, "it was learned at a scale of 1/%d, and this run's is 1/%d", factor, s.grid.Factor)
	s.next = anyInt("frame number", s.next)

	started := s.scene != nil
	if a.Values(&started); started && a.Reading() {
		s.scene = s.newScene(background.New(s.grid.Width, s.grid.Height, s.options.model()))
	}
	if s.scene != nil {
		s.scene.archive(a)
	}
	if version >= 2 {
		s.timed.index = anyInt("frame number", s.timed.index)
		a.Values(&s.timed.time)
	}
	if version >= 2 && s.scene != nil {
		s.scene.archiveWaits(a)
	}
	windowed := s.window != nil
	if version >= 2 {
		a.Values(&windowed)
	}
	if windowed && a.Reading() {
		s.window = s.newWindow()
	}
	if s.window != nil {
		s.window.Archive(a)
	}
	a.Require(!windowed || s.options.Exact, "it was learned with exact, and this run is not")
}

func (s *scene) archive(a *state.Archive) {
	s.model.Archive(a)
	a.Floats(slices.Concat(s.latest.Planes[:], s.earlier.Planes[:], [][]float32{s.hiddenFor, s.ghostVotes})...)
	a.Values(&s.latestTime, &s.camera.pose, &s.cuts.cover, &s.cuts.jumped, &s.cuts.lastSeen)
	a.Require(!math.IsNaN(s.camera.pose.Inverse().Reach(1, 1)), "its camera pose is impossible")
	s.unfitted = a.Int("count of columns", s.unfitted, 0, background.LargestIndex)
	s.camera.away = a.Int("count of frames", s.camera.away, 0, background.LargestIndex)

	detailed := s.detail != nil
	if a.Values(&detailed); detailed && a.Reading() {
		s.detail = newDetail(s.grid, make([]byte, 3*s.grid.FrameWidth*s.grid.FrameHeight))
	}
	if s.detail != nil {
		a.Bytes(s.detail.pix)
	}
	if a.Reading() {
		s.updateTemplate()
	}
}

// archiveWaits lists the frames that a cut or a warm-up has been holding on to.
func (s *scene) archiveWaits(a *state.Archive) {
	warming := s.warmUp != nil
	if a.Values(&s.cuts.afterJump, &s.cuts.waited, &warming); warming && a.Reading() {
		s.warmUp = new(warmUp)
	}
	if s.warmUp != nil {
		s.warmUp.archive(a, s.grid)
	}
}
