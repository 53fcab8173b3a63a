package pipeline

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/internal/cv"
	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/output"
)

// A clipper writes a clip for each event, once the padding after it has passed.
type clipper struct {
	run     *run
	pattern string
	planar  *cv.Planar
	failure error
	saved   struct {
		Tracker *events.Tracker
		Footage *footage
		Due     []Event // have ended, but have no clip yet
	}
}

func openClips(r *run, pattern string, saved json.RawMessage) (*sink, error) {
	c := &clipper{run: r, pattern: pattern}
	s := &c.saved
	s.Tracker = r.newTracker(func(e Event, ended bool) {
		if ended {
			s.Due = append(s.Due, e)
		}
	})
	s.Footage = &footage{dir: filepath.Join(r.options.Dir, journalFolder, "clips"), video: lossyVideo(r.source.Info())}
	if err := restore(saved, s); err != nil {
		return nil, err
	}
	if err := s.Footage.open(); err != nil {
		return nil, cannotWrite(filepath.Dir(pattern), err)
	}
	c.planar = cv.NewPlanar()
	return &sink{writers: []func(*item) error{c.write}, needsFrame: true, checkpoint: c.checkpoint, close: c.close}, nil
}

// try runs step unless an earlier one has failed, and returns the first failure.
func (c *clipper) try(step func() error) error {
	if c.failure == nil {
		c.failure = cannotWrite(filepath.Dir(c.pattern), step())
	}
	return c.failure
}

func (c *clipper) write(it *item) error {
	s := &c.saved
	c.run.track(s.Tracker, it)
	planes, err := c.planar.Convert(it.frame.Pix, it.frame.Width, it.frame.Height)
	if err != nil {
		return err
	}
	s.Footage.add(planes, it.time)
	if err := c.cut(it.time); err != nil {
		return err
	}
	horizon, wanted := s.Tracker.Horizon(), s.Tracker.Open != nil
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
		path := numberedPath(c.pattern, e.Number)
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

func (c *clipper) close() error {
	defer c.planar.Close()
	c.saved.Tracker.Finish()
	return cmp.Or(c.cut(Never), c.saved.Footage.close())
}
