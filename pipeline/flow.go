package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/sink"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// aheadBytes bounds the frames that are decoded while a batch is subtracted.
const aheadBytes = 96 << 20

// batchWait is how long a live frame waits for others to fill its batch.
const batchWait = 500 * time.Millisecond

// stopGrace is how long a stop waits for the batch in hand. A batch that is cut
// short leaves the model unfit for a checkpoint.
const stopGrace = 3 * time.Second

// A supervisor keeps the books of a flow.
type supervisor interface {
	// read is called by the goroutine that has just read a frame. What it returns
	// is called when that frame goes to the sinks, so that a checkpoint counts
	// nothing that was only read ahead.
	read() (onSend func(*events.Tracker))
	// pause is called before each batch, and after the last if the flow is
	// stopped. It may drain the flow in order to save a checkpoint.
	pause(f *flow, stopping bool) error
	// written is called once a frame is in every sink, one call at a time.
	written(*Frame)
}

type unsupervised struct{}

func (unsupervised) read() func(*events.Tracker) { return func(*events.Tracker) {} }
func (unsupervised) pause(*flow, bool) error     { return nil }
func (unsupervised) written(*Frame)              {}

// A flow is a Pipeline at work: a goroutine for each stage, and the queues between them.
type flow struct {
	Pipeline
	info       frames.Info
	supervisor supervisor
	tracker    *events.Tracker
	// halt ends the context of run, and so any wait for the source.
	halt context.CancelCauseFunc

	free       chan *frames.Frame
	decoded    chan arrival
	queues     []chan *item // one for each sink
	keepImages bool
	sent       int  // the frames handed to the sinks
	finished   bool // the last of them was the source's last

	mutex   sync.Mutex // guards what follows, and the items' users
	changed sync.Cond
	written int
	broken  bool // a sink has failed
	seconds StageTimes
}

// An arrival is a frame that has been read.
type arrival struct {
	*frames.Frame
	onSend  func(*events.Tracker)
	seconds float64
}

// An item is a frame on its way through the sinks.
type item struct {
	Frame
	storage *frames.Frame // of the Image; nil once it has been given back
	users   int           // the sinks that have yet to write it, and the subtractor while it learns
}

func newFlow(p Pipeline, halt context.CancelCauseFunc, s supervisor) *flow {
	info := p.Source.Info()
	info.FPS = cmp.Or(info.FPS, frames.DefaultFPS)
	f := &flow{Pipeline: p, info: info, halt: halt, supervisor: s, tracker: events.NewTracker(p.Rules, info.Width*info.Height, info.FPS)}
	f.changed.L = &f.mutex
	return f
}

// run passes every frame to every sink. When ctx ends or a stage fails, the
// sinks still write all that has been subtracted, so the outputs have no holes.
// Only a failure is an error.
func (f *flow) run(ctx context.Context) (finished bool, err error) {
	pool := f.Subtractor.Batch() + min(max(aheadBytes/max(3*f.info.Width*f.info.Height, 1), 1), subtract.BatchSize)
	f.free, f.decoded = make(chan *frames.Frame, pool), make(chan arrival, pool)
	for range pool {
		f.free <- new(frames.Frame)
	}
	var stages errgroup.Group
	stage := func(work func() error) {
		stages.Go(func() error {
			err := work()
			if errors.Is(err, context.Canceled) && errors.Is(ctx.Err(), context.Canceled) {
				return nil // a stop is no failure
			} else if err != nil {
				f.halt(err)
			}
			return err
		})
	}
	for _, s := range f.Sinks {
		writers, needsImage := []func(*Frame) error{s.Write}, true
		if files, ok := s.(*sink.Files); ok {
			writers, needsImage = files.Writers, files.NeedsImage
		}
		queue := make(chan *item, subtract.BatchSize)
		f.queues, f.keepImages = append(f.queues, queue), f.keepImages || needsImage
		for _, write := range writers {
			stage(func() error { return f.write(queue, write) })
		}
	}
	stage(func() error { return f.decode(ctx) })
	stage(func() error { return f.subtract(ctx) })
	err = stages.Wait()
	return f.finished && err == nil, err
}

// finish ends the open event and changes, and finishes every sink.
func (f *flow) finish(stopped bool) (err error) {
	end := End{Stopped: stopped, Update: f.tracker.Finish()}
	for _, s := range f.Sinks {
		err = cmp.Or(err, s.Finish(end))
	}
	return err
}

// decode closes its queue only at the source's end. After a stop or a failure it
// stays open, or the frames in it would be taken for the source's last batch.
func (f *flow) decode(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case frame := <-f.free:
			start := time.Now()
			if err := f.Source.Read(frame); errors.Is(err, io.EOF) {
				close(f.decoded)
				return nil
			} else if err != nil {
				return err
			}
			if frame.Width != f.info.Width || frame.Height != f.info.Height {
				return fmt.Errorf("frame %d is %dx%d, and the source's Info says %dx%d", frame.Number, frame.Width, frame.Height, f.info.Width, f.info.Height)
			}
			f.decoded <- arrival{frame, f.supervisor.read(), time.Since(start).Seconds()}
		}
	}
}

func (f *flow) subtract(ctx context.Context) error {
	defer func() {
		for _, queue := range f.queues {
			close(queue)
		}
	}()
	graceful, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, giveUp) })()
	for {
		batch := f.gather(ctx)
		if ctx.Err() != nil {
			return f.supervisor.pause(f, true)
		}
		if f.finished = len(batch) == 0; f.finished {
			return nil
		}
		if err := f.supervisor.pause(f, false); err != nil {
			return err
		}
		if err := f.apply(graceful, batch); err != nil {
			return err
		}
	}
}

// gather waits for a batch of frames. Unless they are live, only the last is short.
func (f *flow) gather(ctx context.Context) (batch []arrival) {
	var overdue <-chan time.Time
	hurried := f.Live && !f.Subtractor.Options().Exact // which solves a whole window for each batch
	for len(batch) < f.Subtractor.Batch() {
		select {
		case next, more := <-f.decoded:
			if !more {
				return batch
			}
			if batch = append(batch, next); hurried && next.Time-batch[0].Time >= batchWait {
				return batch
			}
			if overdue == nil && hurried {
				overdue = time.After(batchWait)
			}
		case <-overdue:
			return batch
		case <-ctx.Done():
			return nil
		}
	}
	return batch
}

// apply subtracts a batch and hands it to the sinks.
func (f *flow) apply(ctx context.Context, batch []arrival) error {
	images := make([]image.Image, len(batch))
	for i, next := range batch {
		images[i] = subtract.Timed{Image: imageOf(next.Frame), Time: next.Time}
	}
	var items []*item
	start := time.Now()
	err := f.Subtractor.ApplyFunc(ctx, images, func(results []*subtract.Result) {
		addTime(&f.seconds.Separate, start)
		for i, next := range batch {
			// The subtractor still needs the last frame's pixels.
			items = append(items, f.newItem(next, results[i], f.keepImages || i == len(batch)-1))
		}
		for i, it := range items {
			f.send(batch[i], it)
		}
		start = time.Now()
	})
	addTime(&f.seconds.Separate, start)
	for _, it := range items {
		f.release(it, 0)
	}
	return err
}

func (f *flow) newItem(next arrival, result *subtract.Result, keepImage bool) *item {
	it := &item{Frame: Frame{Info: f.info, Number: next.Number, Time: next.Time, Result: result}, users: len(f.queues) + 1}
	if keepImage {
		it.Image, it.storage = imageOf(next.Frame), next.Frame
	} else {
		f.free <- next.Frame
	}
	return it
}

func (f *flow) send(from arrival, it *item) {
	from.onSend(f.tracker)
	it.Update = f.tracker.Add(it.Number, it.Time, it.Result.Objects(), it.Result.Change())
	f.sent, f.seconds.Decode = f.sent+1, f.seconds.Decode+from.seconds
	for _, queue := range f.queues {
		queue <- it
	}
}

// write empties its queue even after a failure, so that the other sinks get their frames.
func (f *flow) write(queue <-chan *item, write func(*Frame) error) (err error) {
	for it := range queue {
		if err != nil {
			continue
		}
		start := time.Now()
		if err = write(&it.Frame); err == nil {
			f.release(it, time.Since(start))
			continue
		}
		f.mutex.Lock()
		f.broken = true
		f.mutex.Unlock()
		f.changed.Broadcast()
		f.halt(err)
	}
	return err
}

// release counts one user of an item less, and the time that it took to write it.
func (f *flow) release(it *item, writing time.Duration) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.seconds.Write += writing.Seconds()
	if it.users--; it.users > 0 {
		return
	}
	if it.storage != nil {
		f.free <- it.storage
	}
	f.written++
	f.supervisor.written(&it.Frame)
	f.changed.Broadcast()
}

// drain waits until the sinks have written all that they were sent. It reports
// false if one has failed.
func (f *flow) drain() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for f.written < f.sent && !f.broken {
		f.changed.Wait()
	}
	return !f.broken
}

// takeSeconds gives the time that each stage has taken since the last call. The flow must be idle.
func (f *flow) takeSeconds() (seconds StageTimes) {
	seconds, f.seconds = f.seconds, seconds
	return seconds
}
