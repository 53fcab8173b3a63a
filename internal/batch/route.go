package batch

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Route is where jobs are done: here, or on other machines.
type Route interface {
	// Start queues a job, and returns the function that sees it to its end.
	// An error from either is the route's, not the job's, and ends the batch.
	Start(ctx context.Context, job Job) (wait func() (Outcome, error), err error)
	// Width is the number of jobs to wait for at once.
	Width() int
}

// Local does so many jobs at once on this machine.
type Local int

// Start implements Route.
func (Local) Start(ctx context.Context, job Job) (func() (Outcome, error), error) {
	return func() (Outcome, error) { return job.Do(ctx), nil }, nil
}

// Width implements Route.
func (l Local) Width() int { return int(l) }

// Run sends the jobs that are not done down a route, and returns every job's
// outcome, with or without an error. It calls report as each ends, one call at
// a time, with the number that have ended.
func Run(ctx context.Context, jobs []Job, route Route, report func(ended int, job Job, outcome Outcome)) ([]Outcome, error) {
	outcomes := make([]Outcome, len(jobs))
	for i := range outcomes {
		outcomes[i].Status = Waiting
	}
	var reporting sync.Mutex
	ended := 0
	end := func(i int, outcome Outcome) {
		reporting.Lock()
		defer reporting.Unlock()
		outcomes[i], ended = outcome, ended+1
		report(ended, jobs[i], outcome)
	}

	// The queue holds them all, so that other machines never wait for this one.
	waits := make(chan func() error, len(jobs))
	group, routeCtx := errgroup.WithContext(ctx)
	for range min(route.Width(), len(jobs)) {
		group.Go(func() error { return drain(waits) })
	}
	group.Go(func() error {
		defer close(waits)
		for i := 0; i < len(jobs) && routeCtx.Err() == nil; i++ {
			if outcome, done := jobs[i].Done(); done {
				end(i, outcome)
				continue
			}
			wait, err := route.Start(routeCtx, jobs[i])
			if err != nil {
				return err
			}
			index := i
			waits <- func() error {
				outcome, err := wait()
				if err == nil && outcome.Status != Waiting {
					end(index, outcome)
				}
				return err
			}
		}
		return nil
	})
	err := group.Wait()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return outcomes, err
}

func drain(waits <-chan func() error) error {
	for wait := range waits {
		if err := wait(); err != nil {
			return err
		}
	}
	return nil
}
