package pipeline

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// An input is what a run reads, and what has gone wrong in reading it.
type input struct {
	paths     []string
	isStream  bool
	recording *frames.Recording
	held      *frames.Held // a stream's opening, and then the rest of it
	began     time.Time    // the time of day of a stream's time 0, if that is needed
	clocks    []time.Time  // the same for each path; zero if unknown or overruled
	warn      func(string)

	// These belong to whichever goroutine reads.
	damage  []frames.Damage // found since the last frame
	drops   dropWarner
	outages *outageLog
}

func newInput(paths []string, options Options) *input {
	in := &input{paths: paths, isStream: slices.ContainsFunc(paths, frames.IsStream), warn: func(string) {}}
	if in.isStream && options.OnWarning != nil {
		in.warn = options.OnWarning
	}
	in.outages = &outageLog{warn: in.warn}
	return in
}

// open also reads a stream's first frames, to prime with.
func (in *input) open(ctx context.Context, reading frames.Options) (err error) {
	reading.OnDamage = func(d frames.Damage) {
		in.damage = append(in.damage, d)
		in.warn(d.String())
	}
	reading.Live.OnOutage = in.outages.note
	if in.recording, err = frames.OpenRecording(ctx, in.paths, reading); err != nil || !in.isStream {
		return err
	}
	if in.held, err = frames.HoldOpening(in.recording); err != nil {
		in.recording.Close()
	} else if in.recording.Live() {
		in.began = in.held.Began
	}
	return err
}

func (in *input) source() frames.Source {
	if in.isStream {
		return in.held
	}
	return in.recording
}

func (in *input) findClocks(reading frames.Options) {
	for _, path := range in.paths {
		in.clocks = append(in.clocks, cmp.Or(in.began, frames.StartTime(path, reading)))
	}
}

// prime lets the model look ahead. A file is then read again from its start.
func (in *input) prime(ctx context.Context, s *subtract.Subtractor) error {
	if in.isStream {
		return Prime(ctx, s, in.held.Opening())
	}
	if err := Prime(ctx, s, in.recording); err != nil {
		return err
	}
	in.damage = nil
	return in.recording.Rewind()
}

func (in *input) takeDamage() (places []frames.Damage) {
	places, in.damage = in.damage, nil
	return places
}
