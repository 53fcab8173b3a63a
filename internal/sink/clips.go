package sink

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/internal/video/cv"
)

// A clipper writes a clip for each event, once the padding after it has passed.
type clipper struct {
	pattern string
	planar  *cv.Planar
	failure error
	saved   struct {
		Footage *footage
		Due     []events.Event // have ended, but have no clip yet
	}
}

// Clips writes a video of each event.
func Clips(setup Setup, pattern string, saved json.RawMessage) (*Files, error) {
	c := &clipper{pattern: pattern}
	s := &c.saved
	s.Footage = &footage{dir: filepath.Join(setup.Dir, journalFolder, "clips"), video: lossyVideo(setup.Info)}
	if err := restore(saved, s); err != nil {
		return nil, err
	}
	if err := s.Footage.open(); err != nil {
		return nil, cannotWrite(filepath.Dir(pattern), err)
	}
	c.planar = cv.NewPlanar()
	return &Files{Writers: inOrder(c.write), NeedsImage: true, Checkpoint: c.checkpoint, finish: c.finish}, nil
}

// try runs step unless an earlier one has failed, and returns the first failure.
func (c *clipper) try(step func() error) error {
	if c.failure == nil {
		c.failure = cannotWrite(filepath.Dir(c.pattern), step())
	}
	return c.failure
}

func (c *clipper) write(f *Frame) error {
	s := &c.saved
	s.Due = append(s.Due, f.Ended()...)
	planes, err := c.planar.Convert(f.Image.Pix, f.Image.Width, f.Image.Height)
	if err != nil {
		return err
	}
	s.Footage.add(planes, f.Time)
	if err := c.cut(f.Time); err != nil {
		return err
	}
	horizon, wanted := f.Activity.Horizon, f.Activity.InEvent
	if len(s.Due) > 0 {
		horizon, wanted = events.Duration(s.Due[0].PaddedStart), true
	}
	return c.try(func() error { return s.Footage.advance(horizon, wanted) })
}

// cut writes the clips that end by the given time.
func (c *clipper) cut(now time.Duration) error {
	for s := &c.saved; len(s.Due) > 0 && events.Duration(s.Due[0].PaddedEnd) <= now; s.Due = s.Due[1:] {
		if err := c.try(s.Footage.seal); err != nil {
			return err
		}
		e := s.Due[0]
		path := NumberedPath(c.pattern, e.Number)
		c.failure = output.Publish(path, s.Footage.write(output.Draft(path), events.Duration(e.PaddedStart), events.Duration(e.PaddedEnd)))
	}
	return c.failure
}

func (c *clipper) checkpoint() (json.RawMessage, error) {
	if err := c.try(c.saved.Footage.checkpoint); err != nil {
		return nil, err
	}
	return json.Marshal(c.saved)
}

func (c *clipper) finish(end End) error {
	defer c.planar.Close()
	c.saved.Due = append(c.saved.Due, end.Ended()...)
	return cmp.Or(c.cut(endOfTime), c.saved.Footage.close())
}
