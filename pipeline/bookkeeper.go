package pipeline

import (
	"cmp"
	"io"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/events"
)

// A bookkeeper is the supervisor of a run's flow. It keeps the summary up to
// date, and saves checkpoints.
type bookkeeper struct {
	*run
	outputs     openOutputs
	sent, saved int             // the frames handed to the sinks, and those in the last checkpoint
	mark        frames.Bookmark // of the last frame sent
}

func (b *bookkeeper) read() func(*events.Tracker) {
	in := b.input
	mark, damage := in.recording.Bookmark(), in.takeDamage()
	dropped, _ := in.recording.Losses()
	in.drops.note(dropped, in.warn)
	return func(tracker *events.Tracker) {
		b.sent, b.mark = b.sent+1, mark
		b.summary.addDamage(damage)
		b.summary.place(mark)
		if in.clocks != nil && !in.clocks[mark.Part].IsZero() {
			tracker.SetClock(in.clocks[mark.Part].Add(-mark.Start))
		}
	}
}

func (b *bookkeeper) written(f *Frame) {
	b.summary.Frames++
	for _, notice := range f.Changes {
		if !notice.Ended { // a stop ends a change too, and a resumed run would count it twice
			b.summary.addChanges(notice.Kind, 1)
		}
	}
	b.reportProgress()
}

func (b *bookkeeper) pause(f *flow, stopping bool) error {
	due := b.sent/checkpointFrames > b.saved/checkpointFrames || stopping && b.sent > b.saved
	if due && f.drain() {
		b.saved = b.sent
		b.summary.Seconds.add(f.takeSeconds())
		if err := b.saveCheckpoint(f.tracker); err != nil {
			return err
		}
	}
	return b.lease.Check()
}

// saveCheckpoint is called when the sinks have written the marked frame, and no later one.
func (b *bookkeeper) saveCheckpoint(tracker *events.Tracker) error {
	defer addTime(&b.summary.Seconds.Checkpoint, time.Now())
	state := b.subtractor.WriteState
	if !b.options.keepsSummary() || b.input.isStream && !b.rolls() {
		return b.saveSummary()
	} else if b.input.isStream { // it needs no model: its checkpoint serves only to finish a killed run's files
		state = func(io.Writer) error { return nil }
	}
	// The sinks keep data for two checkpoints, so the last must be on the disk before another begins.
	if err := cmp.Or(b.commits.Wait(), b.lease.Check()); err != nil {
		return err
	}
	sinks, err := b.outputs.checkpoint()
	if err != nil {
		return err
	}
	if err := b.saveSummary(); err != nil {
		return err
	}
	header := checkpoint{Summary: b.summary, Mark: b.mark, Sinks: sinks, Tracker: &tracker.State, Info: b.source.Info()}
	return b.commits.Start(b.checkpointPath(), checkpointFormat.Content(header, state))
}
