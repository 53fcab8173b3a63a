package pipeline

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/events/region"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A run fills one result folder.
type run struct {
	options    Options
	input      *input
	source     frames.Source // the input, or the part of it that goes into a dated folder
	subtractor *subtract.Subtractor
	// halt ends any wait for the input.
	halt context.CancelCauseFunc

	summary Summary
	started time.Time
	losses  lossCounter
	failed  bool // run.json does not say that the run is complete
	// lease is checked before the folder is changed. It is nil if there is no folder.
	lease   *output.Lease
	commits output.Committer
	// resumed is the checkpoint that the run goes on from, or else empty.
	resumed checkpoint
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
	r := &run{input: newInput(inputs, options), halt: halt, started: time.Now()}
	r.options, r.summary = options.withDefaults(r.input.isStream), Summary{FormatVersion: FormatVersion, Warnings: []string{}}
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	defer r.input.recording.Close()
	if err := r.prepare(); err != nil {
		return nil, err
	}
	if options.Dir == "" {
		err := r.record(func() error { return r.work(ctx) })
		return new(r.summary), err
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

// open opens the input, and fills in the options that depend on it.
func (r *run) open(ctx context.Context) (err error) {
	in, o := r.input, &r.options
	if o.keepsSummary() && !in.isStream {
		if r.summary.Input.Parts, err = fingerprints(in.paths); err != nil {
			return err
		}
		r.chooseOrder()
	}
	in.outages.react = whileWaiting(in.paths[0], *o, in.warn)
	if err := in.open(ctx, o.reading()); err != nil {
		return err
	}
	if r.source = in.source(); in.isStream {
		r.startStream()
	}
	if o.Rules.ClockStart.IsZero() && !o.MasksOnly {
		in.findClocks(o.reading())
	}
	return nil
}

// prepare does all that can be refused without looking into the folder.
func (r *run) prepare() (err error) {
	o, info := &r.options, r.source.Info()
	if o.watched, err = region.Draw(o.Regions, o.Ignore, info.Width, info.Height); err != nil {
		return err
	}
	model := o.model()
	model.FPS, model.Size = info.FPS, image.Pt(info.Width, info.Height)
	if o.watched != nil {
		model.Region = &image.Gray{Pix: o.watched, Stride: info.Width, Rect: image.Rectangle{Max: model.Size}}
	}
	if r.subtractor, err = subtract.New(model); err != nil {
		return err
	}
	r.summary.describe(r.input.paths, info, *o, r.subtractor.Options())
	if err := cmp.Or(o.checkMemory(info, r.subtractor.Options()), o.checkModelFile()); err != nil {
		return err
	}
	return o.loadModel(r.subtractor)
}

// record writes run.json after some work, and before it too, so that a killed
// run is seen to be incomplete.
func (r *run) record(work func() error) error {
	err := r.saveSummary()
	if err == nil {
		err = cmp.Or(work(), r.commits.Wait())
	}
	if r.options.keepsSummary() { // the files must be on the disk before it says that they are complete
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
		start := time.Now()
		err = r.input.prime(ctx, r.subtractor)
		if addTime(&r.summary.Seconds.Survey, start); err != nil {
			return err
		}
	}
	if r.rolls() {
		err = roll(ctx, r)
	} else {
		err = r.process(ctx)
	}
	if err = r.stopIsEnd(err); err != nil {
		return err
	}
	return r.options.saveModel(r.subtractor)
}

// process passes the rest of the source to the sinks. A failure to write
// outweighs a stop that was asked for.
func (r *run) process(ctx context.Context) error {
	finished, in := false, r.input
	f, err := r.newFlow()
	if err == nil {
		finished, err = f.run(ctx)
		r.summary.Seconds.add(f.takeSeconds())
	}
	if finished || in.isStream {
		r.summary.addDamage(in.takeDamage())
		r.countLosses() // for the report
	}
	if !in.isStream {
		in.recording.Close() // the sinks can use its memory as they finish
	}
	if lost := r.lease.Check(); lost != nil {
		return lost // with the sinks open, since finishing one publishes its files
	}
	if err = cmp.Or(err, f.finish(err != nil || !finished && !in.recording.Live())); err == nil && !finished {
		return context.Cause(ctx)
	}
	return err
}

// newFlow opens the outputs. Even with an error it returns a flow, whose sinks must be finished.
func (r *run) newFlow() (*flow, error) {
	setup := r.options.setup(r.source.Info())
	setup.Describe = r.describeReport
	outputs, err := r.options.openOutputs(setup, r.resumed.Sinks)
	p := Pipeline{Source: r.source, Subtractor: r.subtractor, Rules: r.options.Rules, Live: r.input.isStream}
	p.Sinks = append(outputs.sinks(), r.options.Sinks...)
	f := newFlow(p, r.halt, &bookkeeper{run: r, outputs: outputs, sent: r.summary.Frames, saved: r.summary.Frames})
	if r.resumed.Tracker != nil {
		f.tracker.State = *r.resumed.Tracker
	}
	return f, err
}

func (r *run) reportProgress() {
	if r.options.Progress != nil {
		r.options.Progress(r.summary.Frames, r.source.Info().Count)
	}
}
