package cli

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// queuedLines may wait for a slow reader before the run has to.
	queuedLines = 1024
	// stallLimit is how long a line may wait once it is next. A reader that sends
	// each line over a network can take many seconds to make room in a pipe.
	stallLimit = 30 * time.Second
	// exitGrace takes its place once the program is to end.
	exitGrace = 2 * time.Second
)

var errStalled = errors.New("the reader has stopped reading")

// A printer writes a stream's events and warnings in order, on a goroutine of
// its own, so that a reader cannot hold up the run for good.
type printer struct {
	queue chan func() error
	done  chan struct{}
	err   error // set before done is closed
}

// newPrinter calls fail at the first line that cannot be written, and drops the
// rest. When ctx ends, it waits only exitGrace more.
func newPrinter(ctx context.Context, fail func(error)) *printer {
	p := &printer{queue: make(chan func() error, queuedLines), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		for write := range p.queue {
			if err := writeOrAbandon(ctx, time.After(stallLimit), write); err != nil {
				p.err = fmt.Errorf("cannot print events: %w", err)
				fail(p.err)
				return
			}
		}
	}()
	return p
}

// writeOrAbandon leaves a write behind at a limit, which may be nil, since one
// that is blocked on an inherited pipe cannot be interrupted.
func writeOrAbandon(ctx context.Context, limit <-chan time.Time, write func() error) error {
	result := make(chan error, 1)
	go func() { result <- write() }()
	for ending := ctx.Done(); ; {
		select {
		case err := <-result:
			return err
		case <-ending:
			limit, ending = time.After(exitGrace), nil
		case <-limit:
			return errStalled
		}
	}
}

func (p *printer) print(write func() error) {
	select {
	case p.queue <- write:
	case <-p.done:
	}
}

func (p *printer) warn(message string) {
	p.print(func() error {
		warn(message)
		return nil
	})
}

// close waits for the queued lines, and says why not all were written.
func (p *printer) close() error {
	close(p.queue)
	<-p.done
	return p.err
}
