package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/frames"
)

// DefaultRollEvery is how long a dated folder lasts, unless StreamOptions says otherwise.
const DefaultRollEvery = time.Hour

// StreamOptions are the Options for input that frames.IsStream.
type StreamOptions struct {
	// RollEvery is how much of the stream goes into each dated folder in Dir.
	// Without it or Keep, a stream that is not live is written into Dir itself.
	RollEvery time.Duration
	// Keep, if not 0, is how long a dated folder's results stay after its end.
	Keep time.Duration
	// GiveUpAfter, if not 0, ends a live stream that has been lost for so long.
	GiveUpAfter time.Duration
	// OnFolder, if set, hears each dated folder's name before any of its events.
	OnFolder func(name string)
	// OnWarning, if set, hears of a stream's damage and losses as they happen,
	// one call at a time.
	OnWarning func(message string)
}

// StreamSummary is what a Summary adds for a stream.
type StreamSummary struct {
	// Live is that of frames.Recording. Nothing else has losses.
	Live          bool `json:"live"`
	Dropped       int  `json:"dropped"`
	Reconnections int  `json:"reconnections"`
	// Folder names the dated folder, or in Dir's own summary the newest one.
	Folder string `json:"folder,omitempty"`
	// Until is when that folder ends.
	Until time.Time `json:"until,omitzero"`
}

// DefaultStreamOutputs is DefaultOutputs without the masks, which would be
// millions of files a day.
func DefaultStreamOutputs() []Output {
	return slices.DeleteFunc(DefaultOutputs(), func(o Output) bool { return o == Masks })
}

// ValidateFor is Validate, and also reports options that do not suit the inputs.
func (o Options) ValidateFor(inputs []string) error {
	stream := slices.ContainsFunc(inputs, frames.IsStream)
	switch {
	case o.RollEvery != 0 && o.RollEvery < time.Second:
		return fmt.Errorf("roll-every is %v: it must be at least 1s", o.RollEvery)
	case o.Keep < 0 || o.GiveUpAfter < 0:
		return errors.New("keep and give-up-after must not be negative")
	case !stream && cmp.Or(o.RollEvery, o.Keep, o.GiveUpAfter) != 0:
		return errors.New("roll-every, keep and give-up-after are for streams, not for files")
	case stream && len(inputs) > 1:
		return errors.New("only files and folders can be joined, not streams")
	case stream && o.MasksOnly:
		return errors.New("a run that writes only masks cannot read a stream")
	}
	return o.Validate()
}

// holdOpening keeps a stream's first frames, for the survey.
func (r *run) holdOpening() (err error) {
	if r.held, err = frames.HoldOpening(r.recording); err != nil {
		return err
	}
	r.source, r.summary.Stream = r.held, &StreamSummary{Live: r.recording.Live()}
	if r.recording.Live() || r.options.Keep != 0 {
		r.options.RollEvery = cmp.Or(r.options.RollEvery, DefaultRollEvery)
	}
	if r.recording.Live() {
		r.began = r.held.Began
	} else if r.rolls() {
		r.began = r.started
	}
	return nil
}

func (r *run) rolls() bool { return r.options.RollEvery != 0 }

// claimForStream lets Resume add dated folders to those of an earlier run.
func (r *run) claimForStream() error {
	if r.options.Resume {
		stored, err := ReadSummary(r.options.Dir)
		if err == nil && r.rolls() && stored.Stream != nil && stored.Settings.RollEvery != "" {
			r.salvage()
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) && !r.options.Overwrite {
			return fmt.Errorf("cannot resume: a stream can only add dated folders, and %s holds other results; --overwrite replaces them", r.options.Dir)
		}
	}
	return r.clear(r.options.Overwrite, r.options.patterns())
}

// countLosses brings the stream's counts up to date.
func (r *run) countLosses() {
	if s := r.summary.Stream; s != nil {
		dropped, reconnections := r.recording.Losses()
		s.Dropped, s.Reconnections = dropped-r.earlier.Dropped, reconnections-r.earlier.Reconnections
	}
}

// warnOfDrops speaks at most once a minute. It is called between reads.
func (r *run) warnOfDrops() {
	if dropped, _ := r.recording.Losses(); dropped > r.heard.dropped && time.Since(r.heard.warned) > time.Minute {
		r.heard.dropped, r.heard.warned = dropped, time.Now()
		r.warn(fmt.Sprintf("this machine cannot keep up: %d frames dropped so far", dropped))
	}
}

func (r *run) warn(message string) {
	if r.options.OnWarning != nil && r.isStream {
		r.options.OnWarning(message)
	}
}

// stopIsEnd takes a stop for the proper end of a live stream, which has no other.
func (r *run) stopIsEnd(err error) error {
	if r.recording.Live() && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// A stretch is a source that pauses, with io.EOF, before a given time.
type stretch struct {
	frames.Source
	end   time.Duration
	next  frames.Frame
	ready bool
	err   error
}

// peek reads next, unless that is done. An error stays.
func (s *stretch) peek() error {
	if !s.ready && s.err == nil {
		s.err = s.Source.Read(&s.next)
		s.ready = s.err == nil
	}
	return s.err
}

func (s *stretch) Read(dst *frames.Frame) error {
	if err := s.peek(); err != nil {
		return err
	}
	if s.next.Time >= s.end {
		return io.EOF
	}
	*dst, s.next, s.ready = s.next, *dst, false
	return nil
}
