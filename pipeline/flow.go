package pipeline

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/separate"
)

// aheadBytes bounds the frames that are decoded while a batch is separated.
const aheadBytes = 96 << 20

// An item is a separated frame on its way through the sinks.
type item struct {
	number int
	time   time.Duration
	frame  *frames.Frame // nil unless a sink needs the pixels
	result *separate.Result
	users  int // the sinks that have yet to write it
}

// A flow is the stages of a run and the queues between them.
type flow struct {
	*run
	free       chan *frames.Frame
	decoded    chan *frames.Frame
	queues     []chan *item // one for each sink
	keepFrames bool
	tally      sync.Mutex // guards items' users, and the writers' part of the summary
}

// flow passes every frame to every sink. When ctx ends or a stage fails, the
// sinks still write all that has been separated, so the outputs have no holes.
func (r *run) flow(ctx context.Context, sinks []*sink) error {
	info := r.source.Info()
	pool := separate.BatchSize + min(max(aheadBytes/(3*info.Width*info.Height), 1), 2*separate.BatchSize)
	f := &flow{run: r, free: make(chan *frames.Frame, pool), decoded: make(chan *frames.Frame, pool)}
	for range pool {
		f.free <- new(frames.Frame)
	}
	stages, ctx := errgroup.WithContext(ctx)
	broken, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	for _, s := range sinks {
		queue := make(chan *item, separate.BatchSize)
		f.queues, f.keepFrames = append(f.queues, queue), f.keepFrames || s.needsFrame
		for _, write := range s.writers {
			stages.Go(func() error { return f.write(queue, write, abandon) })
		}
	}
	stages.Go(func() error { return f.decode(ctx) })
	stages.Go(func() error { return f.separate(ctx, broken.Done()) })
	return stages.Wait()
}

func (f *flow) decode(ctx context.Context) error {
	defer close(f.decoded)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case frame := <-f.free:
			start := time.Now()
			err := f.source.Read(frame)
			addTime(&f.summary.Seconds.Decode, start)
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			f.decoded <- frame
		}
	}
}

// separate stops at once if broken closes, since a sink's queue is then stuck.
func (f *flow) separate(ctx context.Context, broken <-chan struct{}) error {
	defer func() {
		for _, queue := range f.queues {
			close(queue)
		}
	}()
	for batch := f.gather(); len(batch) > 0; batch = f.gather() {
		if err := ctx.Err(); err != nil {
			return err
		}
		start := time.Now()
		results, err := f.separator.Split(ctx, batch)
		addTime(&f.summary.Seconds.Separate, start)
		if err != nil {
			return err
		}
		for _, it := range f.wrap(batch, results) {
			for _, queue := range f.queues {
				select {
				case queue <- it:
				case <-broken:
					return nil
				}
			}
		}
	}
	return nil
}

// gather waits for a batch of frames, which is short only at the end.
func (f *flow) gather() (batch []*frames.Frame) {
	for frame := range f.decoded {
		if batch = append(batch, frame); len(batch) == separate.BatchSize {
			break
		}
	}
	return batch
}

// wrap pairs frames with their results, and frees the pixels if it can.
func (f *flow) wrap(batch []*frames.Frame, results []*separate.Result) []*item {
	items := make([]*item, len(batch))
	for i, frame := range batch {
		items[i] = &item{number: frame.Number, time: frame.Time, result: results[i], users: len(f.queues)}
		if f.keepFrames {
			items[i].frame = frame
		} else {
			f.free <- frame
		}
	}
	return items
}

func (f *flow) write(queue <-chan *item, write func(*item) error, abandon func()) error {
	for it := range queue {
		start := time.Now()
		if err := write(it); err != nil {
			abandon()
			return err
		}
		f.tally.Lock()
		addTime(&f.summary.Seconds.Write, start)
		if it.users--; it.users == 0 {
			f.retire(it)
		}
		f.tally.Unlock()
	}
	return nil
}

// retire recycles an item that every sink has written.
func (f *flow) retire(it *item) {
	it.result.Release()
	if it.frame != nil {
		f.free <- it.frame
	}
	f.summary.Frames++
	f.reportProgress()
}
