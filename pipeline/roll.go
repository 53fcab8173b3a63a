package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/frames"
)

// longOutage is how long a live source may be lost before its dated folder is
// closed, which ends the open event and publishes its clip and the report. A
// camera that only hangs up and answers again is back sooner.
const longOutage = 3 * time.Second

var errLongOutage = errors.New("the source is lost")

// A roller writes a stream into one dated folder after another. Each is a run of
// its own, and all share the model.
type roller struct {
	whole     *run // its summary has the totals
	source    folderSource
	folders   datedFolders
	losses    lossCounter // for the next folder
	heartbeat heartbeat
	filling   bool // a folder is open
}

func roll(ctx context.Context, whole *run) error {
	r := &roller{
		whole: whole, source: folderSource{Source: whole.source}, folders: datedFoldersOf(whole.options),
		losses: whole.losses, heartbeat: heartbeat{dir: whole.options.Dir},
	}
	whole.input.outages.react = r.duringOutage
	for r.source.peek() == nil {
		err := r.fillFolder(ctx)
		// Expiry follows a failure too, which may have been a full disk.
		if err = cmp.Or(err, r.folders.expire(), context.Cause(ctx)); err != nil {
			return err
		}
		if err := whole.options.saveModel(whole.subtractor); err != nil {
			return err
		}
	}
	whole.summary.addDamage(whole.input.takeDamage())
	if errors.Is(r.source.err, io.EOF) {
		return nil
	}
	return r.source.err
}

// duringOutage closes the open folder, and then keeps Dir up to date.
func (r *roller) duringOutage(o frames.Outage) error {
	if r.filling {
		if time.Since(o.Start) >= longOutage {
			return errLongOutage
		}
		return nil
	}
	if err := r.folders.expire(); err != nil {
		return err
	}
	r.whole.summary.addDamage(r.whole.input.takeDamage())
	return r.whole.saveSummary()
}

// startFolder makes the folder for the next frame, and sets where it ends.
func (r *roller) startFolder() error {
	options, stream := &r.whole.options, r.whole.summary.Stream
	now := cmp.Or(options.Rules.ClockStart, r.whole.input.began).Add(r.source.next.Time)
	_, offset := now.Zone()
	zone := time.Duration(offset) * time.Second // so that days end at midnight
	until := now.Add(zone).Truncate(options.RollEvery).Add(options.RollEvery - zone)
	r.source.end = r.source.next.Time + until.Sub(now)
	name, err := r.folders.create(now)
	if err != nil {
		return err
	}
	stream.Folder, stream.Until = name, until
	return r.whole.saveSummary()
}

func (r *roller) fillFolder(ctx context.Context) error {
	if err := r.startFolder(); err != nil {
		return err
	}
	whole, name := r.whole, r.whole.summary.Stream.Folder
	part := whole.inFolder(name)
	part.source, part.losses = &r.source, r.losses
	part.options.Progress = func(done, total int) {
		r.heartbeat.beat()
		if whole.options.Progress != nil {
			whole.options.Progress(whole.summary.Frames+done, total)
		}
	}
	part.options.OnChange = func(change Change, ended bool) {
		if err := whole.noteObscured(change.Kind, ended); err != nil {
			whole.halt(err)
		}
		if whole.options.OnChange != nil {
			whole.options.OnChange(change, ended)
		}
	}
	if whole.options.OnFolder != nil {
		whole.options.OnFolder(name)
	}
	r.filling = true
	err := part.record(func() error { return whole.stopIsEnd(part.process(ctx)) })
	r.filling, r.losses = false, r.losses.after(part.summary.Stream)
	whole.summary.add(&part.summary)
	return cmp.Or(err, part.tidy())
}

// inFolder returns a run that has done nothing yet, for a dated folder.
func (r *run) inFolder(name string) *run {
	part, whole := *r, &r.summary
	part.options.Dir, part.started = filepath.Join(r.options.Dir, name), time.Now()
	part.summary = Summary{
		FormatVersion: FormatVersion, Input: whole.Input, Settings: whole.Settings, Warnings: []string{}, Stream: new(*whole.Stream),
	}
	return &part
}

// A folderSource gives one dated folder's frames: it returns io.EOF before a
// given time, or in a long outage, and can then be read on.
type folderSource struct {
	frames.Source
	end   time.Duration
	next  frames.Frame
	ready bool  // next has been read
	err   error // why the stream has ended
}

// peek reads next, unless that is done.
func (s *folderSource) peek() error {
	if !s.ready && s.err == nil {
		err := s.Source.Read(&s.next)
		if errors.Is(err, errLongOutage) {
			return io.EOF
		}
		s.ready, s.err = err == nil, err
	}
	return s.err
}

func (s *folderSource) Read(dst *frames.Frame) error {
	if err := s.peek(); err != nil {
		return err
	}
	if s.next.Time >= s.end {
		return io.EOF
	}
	*dst, s.next, s.ready = s.next, *dst, false
	return nil
}
