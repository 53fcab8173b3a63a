// Package pipeline turns a video file or an image folder into foreground masks
// and backgrounds on disk. Decoding, separating and writing overlap, behind
// bounded queues, so memory does not grow with the input's length.
//
// It needs OpenCV and FFmpeg's libraries, and the build tags
// gocv_specific_modules and gocv_videoio.
package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/separate"
)

// A run is the state of one call of Run.
type run struct {
	inputs    []string
	options   Options
	recording *frames.Recording
	source    frames.Source // the recording, or a part of it
	separator *separate.Separator
	summary   Summary
	started   time.Time
	// damage is what reading has met since the last frame that it gave.
	damage []frames.Damage
	// saved has each sink's message in the checkpoint, if the run resumes one.
	saved map[string]json.RawMessage
	// cutShort tells the sinks, as they close, that the source has more.
	cutShort bool
}

// Run separates input and writes the results into options.Dir.
//
// Input that is only partly readable is no error: Summary.Damaged counts the
// places. If the options, the input or the folder are refused, nothing is
// written and the summary is nil. After a later error, or when ctx ends, the
// files written so far are whole, the summary says how far the run came, and
// Options.Resume can go on from there.
func Run(ctx context.Context, input string, options Options) (*Summary, error) {
	return RunJoined(ctx, []string{input}, options)
}

// RunJoined is Run for several files as one recording, in the order given. The
// model, the frames' numbers and their times carry on from each to the next.
func RunJoined(ctx context.Context, inputs []string, options Options) (*Summary, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	r := &run{inputs: inputs, options: options.withDefaults(), started: time.Now()}
	r.summary = Summary{FormatVersion: FormatVersion, Warnings: []string{}}
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	defer r.recording.Close()
	if err := r.prepare(); err != nil {
		return nil, err
	}
	unlock, err := output.Lock(options.Dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := r.claim(); err != nil {
		return nil, err
	}
	if !r.summary.Complete {
		err = r.record(func() error { return r.work(ctx) })
	}
	if err == nil {
		err = r.removeCheckpoint()
	}
	return new(r.summary), err
}

func (r *run) open(ctx context.Context) (err error) {
	if r.keepsCheckpoints() {
		if r.summary.Input.Parts, err = fingerprints(r.inputs); err != nil {
			return err
		}
	}
	reading := r.options.reading()
	reading.OnDamage = func(d frames.Damage) { r.damage = append(r.damage, d) }
	r.recording, err = frames.OpenRecording(ctx, r.inputs, reading)
	r.source = r.recording
	return err
}

// prepare does all that can be refused without looking into the folder.
func (r *run) prepare() (err error) {
	if err := r.prepareEvents(); err != nil {
		return err
	}
	if r.separator, err = separate.New(r.source.Info(), r.options.model()); err != nil {
		return err
	}
	r.summary.describe(r.inputs, r.source.Info(), r.options, r.separator.Settings())
	return cmp.Or(r.checkModelFile(), r.loadModel())
}

// record writes run.json after some work, and before it too, so that a killed
// run is seen to be incomplete.
func (r *run) record(work func() error) error {
	err := r.saveSummary()
	if err == nil {
		err = work()
	}
	r.summary.finish(err)
	return cmp.Or(err, r.saveSummary())
}

func (r *run) work(ctx context.Context) error {
	r.reportProgress()
	if r.summary.Frames == 0 && r.options.Model == "" {
		if err := r.survey(ctx); err != nil {
			return err
		}
	}
	if err := r.process(ctx); err != nil {
		return err
	}
	return r.saveModel()
}

// process passes the rest of the source to the sinks.
func (r *run) process(ctx context.Context) error {
	sinks, err := r.openSinks()
	if err == nil {
		err = r.flow(ctx, sinks)
	}
	if r.cutShort = err != nil; !r.cutShort {
		r.summary.addDamage(r.damage)
	}
	for _, s := range sinks {
		err = cmp.Or(err, s.finish())
	}
	return err
}

// survey lets the model look ahead, through a source of its own.
func (r *run) survey(ctx context.Context) error {
	defer addTime(&r.summary.Seconds.Survey, time.Now())
	source, err := frames.OpenRecording(ctx, r.inputs, r.options.reading())
	if err != nil {
		return err
	}
	defer source.Close()
	return r.separator.Survey(ctx, source)
}

func (r *run) reportProgress() {
	if r.options.Progress != nil {
		r.options.Progress(r.summary.Frames, r.source.Info().Count)
	}
}
