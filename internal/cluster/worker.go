package cluster

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/bgsplit/bgsplit/internal/batch"
)

// A Worker does the jobs that it is allowed to.
type Worker struct {
	Allowed Allowance
	// Jobs is the number of recordings at once.
	Jobs int
	// OnOutcome hears of each attempt's end, possibly from several goroutines.
	OnOutcome func(batch.Job, batch.Outcome)

	local *batch.Local
}

// Serve works until ctx ends. The recordings in hand then save a checkpoint
// and go back to the queue.
func (c *Cluster) Serve(ctx context.Context, w Worker) error {
	w.local = batch.NewLocal(w.Jobs)
	defer w.local.Close()
	stop := make(chan any)
	defer context.AfterFunc(ctx, func() { close(stop) })()
	server := worker.New(c.client, c.queue, worker.Options{
		MaxConcurrentActivityExecutionSize: w.Jobs,
		MaxHeartbeatThrottleInterval:       heartbeatEvery,
		WorkerStopTimeout:                  time.Minute,
	})
	server.RegisterWorkflowWithOptions(recording, workflow.RegisterOptions{Name: workflowName})
	server.RegisterActivityWithOptions(w.attempt, activity.RegisterOptions{Name: activityName})
	return server.Run(stop)
}

// attempt is the activity. It returns an error only if another try may succeed.
func (w Worker) attempt(ctx context.Context, job batch.Job) (outcome batch.Outcome, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go heartbeat(ctx, cancel)
	if err := w.Allowed.check(job); err != nil {
		outcome = batch.Outcome{Status: batch.Failed, Message: "refused by the worker: " + err.Error()}
	} else {
		outcome = w.local.Do(ctx, job)
	}
	w.OnOutcome(job, outcome)
	switch {
	case outcome.Status == batch.Waiting:
		return outcome, errors.New("its worker was stopped")
	case outcome.Transient:
		return outcome, errors.New(outcome.Message)
	}
	return outcome, nil
}

// heartbeat keeps the attempt alive, and stops it when the worker is to stop.
// Temporal ends ctx itself once it has given the job to another worker.
func heartbeat(ctx context.Context, stop func()) {
	for ticks := time.Tick(heartbeatEvery); ; {
		select {
		case <-ticks:
			activity.RecordHeartbeat(ctx)
		case <-activity.GetWorkerStopChannel(ctx):
			stop()
			return
		case <-ctx.Done():
			return
		}
	}
}
