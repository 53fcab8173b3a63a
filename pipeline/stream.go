package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// DefaultRollEvery is how long a dated folder lasts, unless StreamOptions says otherwise.
const DefaultRollEvery = time.Hour

// StreamOptions are the Options for input that frames.IsStream.
type StreamOptions struct {
	// RollEvery is how much of the stream goes into each dated folder in Dir.
	// Without it or Keep, a stream that is not live is written into Dir itself.
	RollEvery time.Duration
	// Keep, if not 0, is how long a dated folder's results stay after they were
	// last written, by this machine's clock.
	Keep time.Duration
	// GiveUpAfter, if not 0, ends a live stream that has been lost for so long.
	GiveUpAfter time.Duration
	// TLSFingerprint is that of frames.LiveOptions.
	TLSFingerprint string
	// OnFolder, if set, is given each dated folder's name before any of its events and changes.
	OnFolder func(name string)
	// OnWarning, if set, is told of a stream's damage and losses as they happen,
	// one call at a time.
	OnWarning func(message string)
}

// StreamSummary is what a Summary adds for a stream.
type StreamSummary struct {
	// Live is that of frames.Recording. Nothing else has losses.
	Live          bool `json:"live"`
	Dropped       int  `json:"dropped"`
	Reconnections int  `json:"reconnections"`
	// Outages are the latest hundred.
	Outages []frames.Outage `json:"outages,omitempty"`
	// Obscured, in Dir's own summary, has the kinds of change that hide the scene now.
	Obscured []subtract.Change `json:"obscured,omitempty"`
	// Folder names the dated folder, or in Dir's own summary the newest one.
	Folder string `json:"folder,omitempty"`
	// Until is when that folder ends.
	Until time.Time `json:"until,omitzero"`
}

// DefaultStreamOutputs is DefaultOutputs without the masks, which would be
// millions of files a day, and with the snapshots.
func DefaultStreamOutputs() []Output {
	return append(slices.DeleteFunc(DefaultOutputs(), func(o Output) bool { return o == Masks }), Snapshots)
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
	case !stream && o.TLSFingerprint != "":
		return errors.New("tls-fingerprint is for streams, not for files")
	case stream && len(inputs) > 1:
		return errors.New("only files and folders can be joined, not streams")
	case stream && o.MasksOnly:
		return errors.New("a run that writes only masks cannot read a stream")
	}
	return o.Validate()
}

// startStream chooses whether a stream that has been opened rolls over.
func (r *run) startStream() {
	o, live := &r.options, r.input.recording.Live()
	r.summary.Stream = &StreamSummary{Live: live}
	if live && o.Dir != "" || o.Keep != 0 {
		o.RollEvery = cmp.Or(o.RollEvery, DefaultRollEvery)
	}
	if r.rolls() && !live {
		r.input.began = r.started
	}
}

func (r *run) rolls() bool { return r.options.RollEvery != 0 }

// claimForStream lets Resume add dated folders to those of an earlier run. Old
// folders expire before anything is written, in case the disk is full.
func (r *run) claimForStream() error {
	o := r.options
	stored, err := ReadSummary(o.Dir)
	switch {
	case o.Resume && err == nil && r.rolls() && stored.rolled():
		if err := datedFoldersOf(o).expire(); err != nil {
			return err
		}
		finishKilledFolders(o, r.input.warn)
		return nil
	case o.Resume && err == nil && stored.onlyWaited(): // for what has turned out not to be live
		if err := output.Remove(o.Dir, []string{summaryName}); err != nil {
			return err
		}
	case o.Resume && !o.Overwrite && !errors.Is(err, fs.ErrNotExist):
		return errOtherResults(o.Dir)
	}
	if err := r.clear(o.Overwrite, o.patterns()); err != nil {
		return err
	}
	return datedFoldersOf(o).expire()
}

func errOtherResults(dir string) error {
	return fmt.Errorf("cannot resume: a stream can only add dated folders, and %s holds other results; --overwrite replaces them", dir)
}

// rolled reports whether s is that of a stream with dated folders.
func (s *Summary) rolled() bool { return s.Stream != nil && s.Settings.RollEvery != "" }

// onlyWaited reports whether s is that of a stream which never gave a frame.
func (s *Summary) onlyWaited() bool { return s.rolled() && s.Input.Width == 0 }

// countLosses brings the stream's counts up to date.
func (r *run) countLosses() {
	if r.summary.Stream != nil {
		r.losses.count(r.input, r.summary.Stream)
	}
}

// stopIsEnd takes a stop for the proper end of a live stream, which has no other.
func (r *run) stopIsEnd(err error) error {
	if r.input.recording.Live() && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
