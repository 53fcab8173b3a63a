// Package pipeline turns video files, image folders and streams into foreground
// masks and backgrounds on disk. Decoding, separating and writing overlap, behind
// bounded queues, so memory does not grow with the input's length.
//
// It needs OpenCV and FFmpeg's libraries, and the build tags
// gocv_specific_modules and gocv_videoio.
package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"image"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A run is the state of one call of Run.
type run struct {
	inputs    []string
	options   Options
	recording *frames.Recording
	source    frames.Source // the recording, or a part of it
	separator *subtract.Subtractor
	summary   Summary
	started   time.Time
	failed    bool // run.json does not say that the run is complete
	damage    *damageLog
	commits   output.Committer
	// lease is checked before the folder is changed.
	lease *output.Lease
	// halt ends any wait for the input.
	halt context.CancelCauseFunc
	// saved has each sink's message in the checkpoint, if the run resumes one.
	saved map[string]json.RawMessage
	// cutShort tells the sinks, as they close, that the source has more.
	cutShort bool

	isStream bool
	held     *frames.Held // a stream's opening
	began    time.Time    // the time of day of its time 0, if that is needed
	losses   lossCounter
}

// A damageLog holds the damage found since the last frame. It belongs to
// whichever goroutine reads the input.
type damageLog struct{ pending []frames.Damage }

func (l *damageLog) take() (places []frames.Damage) {
	places, l.pending = l.pending, nil
	return places
}

// Run separates input and writes the results into options.Dir.
//
// Input that is only partly readable is no error: Summary.Damaged counts the
// places. If the options, the input or the folder are refused, nothing is
// written and the summary is nil. After a later error, or when ctx ends, the
// files written so far are whole, the summary says how far the run came, and
// Options.Resume can go on from there. For a live stream, cancelling ctx is the
// proper end, and no error.
func Run(ctx context.Context, input string, options Options) (*Summary, error) {
	return RunJoined(ctx, []string{input}, options)
}

// RunJoined is Run for several files as one recording, in the order given. The
// model, the frames' numbers and their times carry on from each to the next.
func RunJoined(ctx context.Context, inputs []string, options Options) (*Summary, error) {
	if err := options.ValidateFor(inputs); err != nil {
		return nil, err
	}
	ctx, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	r := &run{inputs: inputs, started: time.Now(), damage: new(damageLog), halt: halt, isStream: slices.ContainsFunc(inputs, frames.IsStream)}
	r.options, r.summary = options.withDefaults(r.isStream), Summary{FormatVersion: FormatVersion, Warnings: []string{}}
	r.losses = lossCounter{drops: new(dropWarner), outages: &outageLog{warn: r.warn, react: whileWaiting(inputs[0], r.options, r.warn)}}
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	defer r.recording.Close()
	if err := r.prepare(); err != nil {
		return nil, err
	}
	lease, err := output.Acquire(options.Dir)
	if err != nil {
		return nil, err
	}
	defer lease.Release()
	r.lease, r.commits.Lease = lease, lease
	if err := r.claim(); err != nil {
		return nil, err
	}
	if !r.summary.Complete {
		err = r.record(func() error { return r.work(ctx) })
	}
	return new(r.summary), cmp.Or(err, r.tidy())
}

func (r *run) open(ctx context.Context) (err error) {
	if !r.options.MasksOnly && !r.isStream {
		if r.summary.Input.Parts, err = fingerprints(r.inputs); err != nil {
			return err
		}
		r.chooseOrder()
	}
	if err = r.rewind(ctx); err == nil && r.isStream {
		if err = r.holdOpening(); err != nil {
			r.recording.Close()
		}
	}
	return err
}

// rewind opens the input at its first frame.
func (r *run) rewind(ctx context.Context) error {
	reading := r.options.reading()
	reading.OnDamage = func(d frames.Damage) {
		r.damage.pending = append(r.damage.pending, d)
		r.warn(d.String())
	}
	reading.Live.OnOutage = r.losses.outages.note
	r.damage.pending = nil
	recording, err := frames.OpenRecording(ctx, r.inputs, reading)
	if err == nil {
		r.recording, r.source = recording, recording
	}
	return err
}

// prepare does all that can be refused without looking into the folder.
func (r *run) prepare() (err error) {
	if err := r.prepareEvents(); err != nil {
		return err
	}
	info, model := r.source.Info(), r.options.model()
	model.FPS, model.Size = info.FPS, image.Pt(info.Width, info.Height)
	if r.options.watched != nil {
		model.Region = &image.Gray{Pix: r.options.watched, Stride: info.Width, Rect: image.Rectangle{Max: model.Size}}
	}
	if r.separator, err = subtract.New(model); err != nil {
		return err
	}
	r.summary.describe(r.inputs, r.source.Info(), r.options, r.separator.Options())
	if err := cmp.Or(r.options.checkMemory(r.source.Info(), r.separator.Options()), r.checkModelFile()); err != nil {
		return err
	}
	return r.loadModel()
}

// record writes run.json after some work, and before it too, so that a killed
// run is seen to be incomplete.
func (r *run) record(work func() error) error {
	err := r.saveSummary()
	if err == nil {
		err = cmp.Or(work(), r.commits.Wait())
	}
	if !r.options.MasksOnly { // they must be on the disk before run.json says that they are complete
		err = cmp.Or(err, output.Flush(r.options.Dir))
	}
	r.summary.finish(err)
	err = cmp.Or(err, r.saveSummary())
	r.failed = err != nil
	return err
}

func (r *run) work(ctx context.Context) (err error) {
	r.reportProgress()
	if r.summary.Frames == 0 && r.options.Model == "" {
		if err := r.survey(ctx); err != nil {
			return err
		}
	}
	if r.rolls() {
		err = r.stopIsEnd(roll(ctx, r))
	} else {
		err = r.process(ctx)
	}
	if err != nil {
		return err
	}
	return r.saveModel()
}

// process passes the rest of the source to the sinks. A failure to write
// outweighs a stop that was asked for.
func (r *run) process(ctx context.Context) error {
	finished := false
	sinks, err := r.openSinks()
	if err == nil {
		finished, err = r.flow(ctx, sinks)
	}
	if finished || r.isStream {
		r.summary.addDamage(r.damage.take())
		r.countLosses() // for the report
	}
	if !r.isStream {
		r.recording.Close() // the sinks can use its memory as they finish
	}
	if lost := r.lease.Check(); lost != nil {
		return lost // with the sinks open, since closing one publishes its files
	}
	r.cutShort = err != nil || !finished && !r.recording.Live()
	if err = cmp.Or(err, finishAll(sinks)); err == nil && !finished {
		return context.Cause(ctx)
	}
	return err
}

func finishAll(sinks []*sink) (err error) {
	for _, s := range sinks {
		err = cmp.Or(err, s.finish())
	}
	return err
}

// survey lets the model look ahead. A file is then read again from its start.
func (r *run) survey(ctx context.Context) error {
	defer addTime(&r.summary.Seconds.Survey, time.Now())
	if r.isStream {
		return prime(ctx, r.separator, r.held.Opening())
	}
	if err := prime(ctx, r.separator, r.recording); err != nil {
		return err
	}
	r.damage.pending = nil
	return r.recording.Rewind()
}

func (r *run) reportProgress() {
	if r.options.Progress != nil {
		r.options.Progress(r.summary.Frames, r.source.Info().Count)
	}
}
