package batch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A Route is where jobs are done: here, or on other machines.
type Route interface {
	// Start queues a job, and returns the function that sees it to its end.
	// An error from either is the route's, not the job's, and ends the batch.
	Start(ctx context.Context, job Job) (wait func() (Outcome, error), err error)
	// Width is the number of jobs to start, and to wait for, at once.
	Width() int
}

// Run sends the jobs that are not done down a route, and returns every job's
// outcome, with or without an error. It calls report as each ends, one call at
// a time, with the number that have ended.
func Run(ctx context.Context, jobs []Job, route Route, report func(ended int, job Job, outcome Outcome)) ([]Outcome, error) {
	// The queue has room for all, so that other machines never wait for this one.
	r := &runner{jobs: jobs, route: route, report: report, queue: make(chan queued, len(jobs))}
	r.outcomes = slices.Repeat([]Outcome{{Status: Waiting}}, len(jobs))
	group, routeCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.startAll(routeCtx) })
	for range min(route.Width(), len(jobs)) {
		group.Go(r.await)
	}
	err := group.Wait()
	return r.outcomes, cmp.Or(ctx.Err(), err)
}

type runner struct {
	jobs   []Job
	route  Route
	report func(int, Job, Outcome)
	queue  chan queued

	ending   sync.Mutex
	outcomes []Outcome
	ended    int
}

type queued struct {
	job  int
	wait func() (Outcome, error)
}

func (r *runner) startAll(ctx context.Context) error {
	defer close(r.queue)
	starts, untilError := errgroup.WithContext(ctx)
	starts.SetLimit(r.route.Width())
	for i := range r.jobs {
		if untilError.Err() == nil {
			starts.Go(func() error { return r.start(ctx, i) })
		}
	}
	return starts.Wait()
}

func (r *runner) start(ctx context.Context, job int) error {
	if outcome, done := r.jobs[job].Done(); done {
		r.end(job, outcome)
		return nil
	}
	wait, err := r.route.Start(ctx, r.jobs[job])
	if err == nil {
		r.queue <- queued{job, wait}
	}
	return err
}

func (r *runner) await() error {
	for next := range r.queue {
		outcome, err := next.wait()
		if err != nil {
			return err
		}
		if outcome.Status != Waiting {
			r.end(next.job, outcome)
		}
	}
	return nil
}

func (r *runner) end(job int, outcome Outcome) {
	r.ending.Lock()
	defer r.ending.Unlock()
	r.outcomes[job] = outcome
	r.ended++
	r.report(r.ended, r.jobs[job], outcome)
}
