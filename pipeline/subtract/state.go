package subtract

import (
	"errors"
	"image"
	"io"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// stateVersion changes with the layout that WriteState writes. Version 2 is
// version 1 followed by the clock, the recent frames, a moving camera's state and Exact's window.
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
	s.next, s.timed, s.window, s.atlas, s.views, s.lookout = loaded.next, loaded.timed, loaded.window, loaded.atlas, loaded.views, loaded.lookout
	if s.scene = loaded.scene; s.scene != nil {
		s.scene.Subtractor = s
	}
	if s.journey = loaded.journey; s.journey != nil {
		s.journey.Subtractor = s
	}
	return nil
}

// Rewind says that the next frame is the first of another video of the same
// view. What has been learned is kept.
func (s *Subtractor) Rewind() {
	if s.scene != nil {
		s.scene.model.Renumber(s.next)
		s.scene.warmUp = nil
	}
	if s.atlas != nil {
		s.atlas.Renumber(s.next)
	}
	if s.window != nil {
		s.window.Renumber(s.next)
	}
	s.next, s.timed, s.lookout.lost = 0, timedFrame{}, 0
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

	if optional(a, &s.scene, func() *scene { return s.newScene(background.New(s.grid.Width, s.grid.Height, s.options.model())) }) {
		s.scene.archive(a)
	}
	if version == 1 {
		return
	}
	s.timed.index = anyInt("frame number", s.timed.index)
	a.Values(&s.timed.time)
	s.lookout.archive(a)
	if s.scene != nil {
		s.scene.archiveRecent(a)
	}
	s.archiveViews(a)
	if optional(a, &s.window, s.newWindow) {
		s.window.Archive(a)
		a.Require(s.options.Exact, "it was learned with exact, and this run is not")
	}
}

// optional lists whether a part is there, makes it if it is to be read, and tells whether to list it.
func optional[T any](a *state.Archive, part **T, create func() *T) bool {
	there := *part != nil
	if a.Values(&there); there && a.Reading() {
		*part = create()
	}
	return *part != nil
}

// archiveViews lists what is known of other views than the scene's.
func (s *Subtractor) archiveViews(a *state.Archive) {
	for i := range a.Int("number of views", len(s.views), 0, rememberedViews) {
		if i == len(s.views) {
			s.views = append(s.views, background.NewEstimate(s.grid.Width, s.grid.Height))
		}
		s.views[i].Archive(a)
	}
	if !optional(a, &s.atlas, s.newAtlas) {
		return
	}
	s.atlas.Archive(a)
	if s.scene == nil && optional(a, &s.journey, func() *journey { return &journey{Subtractor: s} }) {
		s.journey.archive(a)
	}
}

func (j *journey) archive(a *state.Archive) {
	for _, p := range []**picture.Picture{&j.reference, &j.past[0].picture, &j.past[1].picture} {
		if *p == nil {
			*p = j.newPicture()
		}
		a.Floats((*p).Planes[:]...)
	}
	a.Values(&j.pose, &j.step, &j.past[0].pose, &j.past[1].pose, &j.calmAt)
	j.age = a.Int("count of frames", j.age, 0, background.LargestIndex)
	j.calmFor = a.Int("count of frames", j.calmFor, 0, background.LargestIndex)
	if optional(a, &j.canvas, j.newCanvas) {
		j.canvas.Archive(a)
	}
	j.template = align.NewTemplate(j.reference)
}

func (s *scene) archive(a *state.Archive) {
	s.model.Archive(a)
	a.Floats(slices.Concat(s.latest.Planes[:], s.earlier.Planes[:], [][]float32{s.hiddenFor, s.ghostVotes})...)
	a.Values(&s.latestTime, &s.camera.pose, new([17]byte)) // the bytes are no longer used
	a.Require(!math.IsNaN(s.camera.pose.Inverse().Reach(1, 1)), "its camera pose is impossible")
	s.unfitted = a.Int("count of columns", s.unfitted, 0, background.LargestIndex)
	s.camera.away = a.Int("count of frames", s.camera.away, 0, background.LargestIndex)

	if optional(a, &s.detail, func() *detail { return newDetail(s.grid, make([]byte, 3*s.grid.FrameWidth*s.grid.FrameHeight)) }) {
		a.Bytes(s.detail.pix)
	}
	if a.Reading() {
		s.previous.Copy(s.latest) // all that version 1 has
		s.updateTemplate()
	}
}

// archiveRecent lists what the scene has from its last frames.
func (s *scene) archiveRecent(a *state.Archive) {
	a.Floats(s.previous.Planes[:]...)
	s.model.ArchiveAdditions(a)
	a.Values(&s.camera.shake, &s.relight.from, &s.relight.fitting)
	if optional(a, &s.relight.lit, s.newPicture) {
		a.Floats(s.relight.lit.Planes[:]...)
	}
	if optional(a, &s.warmUp, func() *warmUp { return new(warmUp) }) {
		s.warmUp.archive(a, s.grid)
	}
}
