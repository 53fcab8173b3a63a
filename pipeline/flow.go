package pipeline

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// aheadBytes bounds the frames that are decoded while a batch is separated.
const aheadBytes = 96 << 20

// batchWait is how long a stream's frame waits for others to fill its batch.
const batchWait = 500 * time.Millisecond

// stopGrace is how long a stop waits for the batch in hand. A batch that is cut
// short leaves the model unfit for a checkpoint.
const stopGrace = 3 * time.Second

// An item is a separated frame on its way through the sinks.
type item struct {
	number int
	time   time.Duration
	frame  *frames.Frame // nil unless a user needs the pixels
	result *subtract.Result
	mark   frames.Bookmark
	found  foundObjects
	users  int // the sinks that have yet to write it, and the separator while it learns
}

// An arrival is a decoded frame, with the damage found and the time spent in
// reading it. Those enter the summary only when the frame is separated, so that
// a checkpoint counts nothing that was read ahead.
type arrival struct {
	*frames.Frame
	mark    frames.Bookmark
	damage  []frames.Damage
	seconds float64
}

// A flow is the stages of a run and the queues between them.
type flow struct {
	*run
	sinks      []*sink
	free       chan *frames.Frame
	decoded    chan arrival
	queues     []chan *item // one for each sink
	keepFrames bool
	// broken closes when a sink fails, whose queue is then stuck.
	broken <-chan struct{}

	sent, saved int             // the frames handed to the sinks, and those in the last checkpoint
	mark        frames.Bookmark // of the last frame sent
	finished    bool            // that was the source's last

	mutex   sync.Mutex    // guards items' users, and the writers' part of the summary
	retired chan struct{} // signals that one more item has no users
}

// flow passes every frame to every sink. When ctx ends or a stage fails, the
// sinks still write all that has been separated, so the outputs have no holes.
// Only a failure is an error.
func (r *run) flow(ctx context.Context, sinks []*sink) (finished bool, err error) {
	info := r.source.Info()
	pool := subtract.BatchSize + min(max(aheadBytes/(3*info.Width*info.Height), 1), subtract.BatchSize)
	f := &flow{
		run: r, sinks: sinks, sent: r.summary.Frames, saved: r.summary.Frames,
		free: make(chan *frames.Frame, pool), decoded: make(chan arrival, pool), retired: make(chan struct{}, 1),
	}
	for range pool {
		f.free <- new(frames.Frame)
	}
	var stages errgroup.Group
	stage := func(work func() error) {
		stages.Go(func() error {
			err := work()
			if err == nil || errors.Is(err, context.Canceled) {
				return nil
			}
			r.halt(err)
			return err
		})
	}
	broken, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	f.broken = broken.Done()
	for _, s := range sinks {
		queue := make(chan *item, subtract.BatchSize)
		f.queues, f.keepFrames = append(f.queues, queue), f.keepFrames || s.needsFrame
		for _, write := range s.writers {
			stage(func() error { return f.write(queue, write, abandon) })
		}
	}
	stage(func() error { return f.decode(ctx) })
	stage(func() error { return f.separate(ctx) })
	err = stages.Wait()
	return f.finished && err == nil, err
}

// decode closes its queue only at the input's end. After a stop or a failure it
// stays open, or the frames in it would be taken for the input's last batch.
func (f *flow) decode(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case frame := <-f.free:
			start := time.Now()
			if err := f.source.Read(frame); errors.Is(err, io.EOF) {
				close(f.decoded)
				return nil
			} else if err != nil {
				return err
			}
			f.decoded <- arrival{frame, f.recording.Bookmark(), f.damage.take(), time.Since(start).Seconds()}
			dropped, _ := f.recording.Losses()
			f.losses.drops.note(dropped, f.warn)
		}
	}
}

func (f *flow) separate(ctx context.Context) error {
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
			return f.checkpoint()
		}
		if f.finished = len(batch) == 0; f.finished {
			return nil
		}
		if f.sent/checkpointFrames > f.saved/checkpointFrames {
			if err := f.checkpoint(); err != nil {
				return err
			}
		}
		if err := f.split(graceful, batch); err != nil {
			return err
		}
	}
}

// gather waits for a batch of frames. That of a file is short only at the end.
func (f *flow) gather(ctx context.Context) (batch []arrival) {
	var overdue <-chan time.Time
	for len(batch) < subtract.BatchSize {
		select {
		case next, more := <-f.decoded:
			if !more {
				return batch
			}
			if batch = append(batch, next); f.isStream && next.Time-batch[0].Time >= batchWait {
				return batch
			}
			if overdue == nil && f.isStream {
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

// split separates a batch and hands it to the sinks.
func (f *flow) split(ctx context.Context, batch []arrival) error {
	if err := f.lease.Check(); err != nil {
		return err
	}
	pictures := make([]image.Image, len(batch))
	for i, next := range batch {
		pictures[i] = imageOf(next.Frame)
	}
	var items []*item
	var sendErr error
	start := time.Now()
	err := f.separator.ApplyFunc(ctx, pictures, func(results []*subtract.Result) {
		addTime(&f.summary.Seconds.Separate, start)
		items = f.wrap(batch, results)
		sendErr, start = f.send(batch, items), time.Now()
	})
	addTime(&f.summary.Seconds.Separate, start)
	for _, it := range items {
		f.release(it)
	}
	return cmp.Or(sendErr, err)
}

func (f *flow) send(batch []arrival, items []*item) error {
	for i, it := range items {
		f.sent, f.mark = f.sent+1, it.mark
		f.summary.Seconds.Decode += batch[i].seconds
		f.summary.addDamage(batch[i].damage)
		f.summary.place(f.mark)
		for _, queue := range f.queues {
			select {
			case queue <- it:
			case <-f.broken:
				return context.Canceled // the sink has the error
			}
		}
	}
	return nil
}

// checkpoint saves one, unless there is nothing new or a sink has failed.
func (f *flow) checkpoint() error {
	if f.sent == f.saved || !f.drain() {
		return nil
	}
	f.saved = f.sent
	return f.saveCheckpoint(f.sinks, f.mark)
}

// drain waits until the sinks have written all they were sent, or one has failed.
func (f *flow) drain() bool {
	for {
		f.mutex.Lock()
		written := f.summary.Frames
		f.mutex.Unlock()
		if written == f.sent {
			return true
		}
		select {
		case <-f.retired:
		case <-f.broken:
			return false
		}
	}
}

// wrap pairs frames with their results, and frees the pixels if it can.
func (f *flow) wrap(batch []arrival, results []*subtract.Result) []*item {
	items := make([]*item, len(batch))
	for i, next := range batch {
		items[i] = &item{number: next.Number, time: next.Time, mark: next.mark, result: results[i], users: len(f.queues) + 1}
		if f.keepFrames || i == len(batch)-1 {
			items[i].frame = next.Frame
		} else {
			f.free <- next.Frame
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
		f.mutex.Lock()
		addTime(&f.summary.Seconds.Write, start)
		f.mutex.Unlock()
		f.release(it)
	}
	return nil
}

// release recycles an item once its last user is done with it.
func (f *flow) release(it *item) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if it.users--; it.users > 0 {
		return
	}
	if it.frame != nil {
		f.free <- it.frame
	}
	f.summary.Frames++
	f.reportProgress()
	select {
	case f.retired <- struct{}{}:
	default:
	}
}
