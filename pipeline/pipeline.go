// Package pipeline passes video through a subtractor to sinks:
//
//	frames.Source → subtract.Subtractor → Sink, Sink, ...
//
// A [Pipeline] takes all three from the caller. [Run] builds one from a path
// and a folder, as the command does, and adds checkpoints, run.json and the care
// that a live stream needs. Either way the stages overlap, behind bounded
// queues, so memory does not grow with the input's length.
//
// It needs OpenCV and FFmpeg's libraries, and the build tags
// gocv_specific_modules and gocv_videoio. Package subtract alone needs neither.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"image"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/sink"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A Sink takes the frames of one video, in order, on a goroutine of its own.
type Sink interface {
	// Write must not change the frame, nor keep its Image.
	Write(*Frame) error
	// Finish follows the last Write, also after a failure or a stop.
	Finish(End) error
}

type (
	// A Frame is one frame on its way to the sinks. Its fields are:
	//
	//	Info    frames.Info       describes the source
	//	Number  int               as the source gave them
	//	Time    time.Duration
	//	Image   *subtract.BGR     the frame itself
	//	Result  *subtract.Result  its mask, objects and background
	//	Events  []EventNotice     the events that it shows to have started or ended
	//	Changes []ChangeNotice    the same for changes to the view
	Frame = sink.Frame
	// An End closes a video. Its fields are:
	//
	//	Stopped bool            the source had more frames
	//	Events  []EventNotice   ends the event that the last frame is in, if any
	//	Changes []ChangeNotice  ends the changes that are still open
	End = sink.End
)

// SinkFunc is a Sink that has nothing to finish.
type SinkFunc func(*Frame) error

// Write calls the function.
func (write SinkFunc) Write(f *Frame) error { return write(f) }

// Finish does nothing.
func (SinkFunc) Finish(End) error { return nil }

// A Pipeline is the three stages.
type Pipeline struct {
	// Source is left open.
	Source frames.Source
	// Subtractor may have been primed or loaded. The default is a new one.
	Subtractor *subtract.Subtractor
	Sinks      []Sink
	// Rules say what makes an event.
	Rules EventRules
	// Live says that frames come as they are taken, so that none waits more than
	// half a second for others to fill its batch.
	Live bool
}

// Run passes the rest of the source to every sink, and finishes them. When ctx
// ends or a stage fails, the sinks still get every frame that has its mask. It
// waits for a Read that is under way.
func (p Pipeline) Run(ctx context.Context) (err error) {
	if p.Source == nil {
		return errors.New("the pipeline has no source")
	}
	if p.Subtractor == nil {
		p.Subtractor, err = subtract.New(subtract.Options{FPS: p.Source.Info().FPS})
	}
	if err := cmp.Or(err, p.Rules.Validate()); err != nil {
		return err
	}
	ctx, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	f := newFlow(p, halt, unsupervised{})
	finished, err := f.run(ctx)
	if err = cmp.Or(err, f.finish(!finished)); err == nil && !finished {
		return context.Cause(ctx)
	}
	return err
}

// Prime shows a subtractor the opening of a source, which it reads up to two
// windows into. To get masks for those frames too, open the source again.
func Prime(ctx context.Context, s *subtract.Subtractor, source frames.Source) error {
	next, frame := 0, new(frames.Frame)
	return s.PrimeFunc(ctx, source.Info().Count, func(index int) (image.Image, error) {
		for ; next < index; next++ {
			if err := cmp.Or(source.Skip(), ctx.Err()); err != nil {
				return nil, err
			}
		}
		next++
		err := source.Read(frame)
		return imageOf(frame), err
	})
}

func imageOf(f *frames.Frame) *subtract.BGR {
	return &subtract.BGR{Pix: f.Pix, Stride: 3 * f.Width, Width: f.Width, Height: f.Height}
}
