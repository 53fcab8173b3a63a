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
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/separate"
)

// A run is the state of one call of Run.
type run struct {
	input     string
	options   Options
	source    frames.Source
	separator *separate.Separator
	summary   Summary
	started   time.Time
}

// Run separates input and writes the results into options.Dir.
//
// Input that is only partly readable is no error: Summary.Damaged counts the
// places. If the options, the input or the folder are refused, nothing is
// written and the summary is nil. After a later error, or when ctx ends, the
// files written so far are whole, and the summary says how far the run came.
func Run(ctx context.Context, input string, options Options) (*Summary, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	r := &run{input: input, options: options.withDefaults(), started: time.Now()}
	r.summary = Summary{FormatVersion: FormatVersion, Warnings: []string{}}
	var err error
	if r.source, err = frames.Open(input, frames.Options{FPS: options.FPS, OnDamage: r.summary.addDamage}); err != nil {
		return nil, err
	}
	defer r.source.Close()
	if err := r.prepareEvents(); err != nil {
		return nil, err
	}
	if r.separator, err = separate.New(r.source.Info(), r.options.model()); err != nil {
		return nil, err
	}
	if err := output.Claim(options.Dir, options.Overwrite, r.options.patterns(), input); err != nil {
		return nil, err
	}
	r.summary.describe(input, r.source.Info(), r.options.Save, r.separator.Settings())
	r.summary.Settings.EventSettings = r.options.eventSettings()
	// Written first too, so that a killed run is seen to be incomplete.
	if err = r.saveSummary(); err == nil {
		err = r.process(ctx)
	}
	r.summary.finish(err, time.Since(r.started))
	err = cmp.Or(err, r.saveSummary())
	return new(r.summary), err
}

func (r *run) process(ctx context.Context) error {
	r.reportProgress()
	if err := r.survey(ctx); err != nil {
		return err
	}
	sinks, err := r.openSinks()
	if err == nil {
		err = r.flow(ctx, sinks)
	}
	for _, s := range sinks {
		err = cmp.Or(err, s.finish())
	}
	return cmp.Or(err, discardJournals(r.options.Dir))
}

// survey lets the model look ahead, through a source of its own.
func (r *run) survey(ctx context.Context) error {
	defer addTime(&r.summary.Seconds.Survey, time.Now())
	source, err := frames.Open(r.input, frames.Options{FPS: r.options.FPS})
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
