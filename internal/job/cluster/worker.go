package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/bgsplit/bgsplit/internal/job/batch"
)

// A Worker does the jobs that it is allowed to.
type Worker struct {
	Allowed Allowance
	// Jobs is the number of recordings at once.
	Jobs int
	// OnOutcome hears of each attempt's end, possibly from several goroutines.
	OnOutcome func(batch.Job, batch.Outcome)

	local      *batch.Local
	name       string
	colleagues func(context.Context) ([]string, error) // the names of the queue's workers
}

// A refused job is offered for half a minute at least, in which a worker that
// can do it may start, or start again.
const (
	refusalPause   = 2 * time.Second
	fewestRefusals = 15
)

// A history is what a job's attempts hand on to each other, in their heartbeats.
type history struct {
	// Attempts leaves out those that were stopped or refused.
	Attempts int `json:"attempts"`
	// Refusals and Refusers are those since the last attempt.
	Refusals int      `json:"refusals,omitempty"`
	Refusers []string `json:"refusers,omitempty"`
}

// Serve works until ctx ends. The recordings in hand then save a checkpoint
// and go back to the queue.
func (c *Cluster) Serve(ctx context.Context, w Worker) error {
	w.local = batch.NewLocal(w.Jobs)
	defer w.local.Close()
	host, _ := os.Hostname() // only for people: containers can share it, and the process's number
	w.name, w.colleagues = fmt.Sprintf("%d@%s@%.8s", os.Getpid(), host, rand.Text()), c.workers
	stop := make(chan any)
	defer context.AfterFunc(ctx, func() { close(stop) })()
	server := worker.New(c.client, c.queue, worker.Options{
		Identity:                           w.name,
		MaxConcurrentActivityExecutionSize: w.Jobs,
		MaxHeartbeatThrottleInterval:       heartbeatEvery,
		WorkerStopTimeout:                  time.Minute,
	})
	server.RegisterWorkflowWithOptions(recording, workflow.RegisterOptions{Name: workflowName})
	server.RegisterActivityWithOptions(w.attempt, activity.RegisterOptions{Name: activityName})
	return server.Run(stop)
}

// attempt is the activity. It returns an error only if another try may succeed.
func (w Worker) attempt(ctx context.Context, job batch.Job) (batch.Outcome, error) {
	var past history
	_ = activity.GetHeartbeatDetails(ctx, &past) // the first attempt has none
	// The last heartbeat goes to the server with the error.
	defer func() { activity.RecordHeartbeat(ctx, past) }()
	if err := cmp.Or(w.Allowed.check(job), job.Reachable()); err != nil {
		return w.refuse(ctx, job, &past, err)
	}
	if past.Attempts >= maxAttempts {
		return batch.Outcome{Status: batch.Failed, Message: workerDied}, nil
	}
	past.Attempts, past.Refusers, past.Refusals = past.Attempts+1, nil, 0
	outcome := w.do(ctx, job, past)
	w.OnOutcome(job, outcome)
	switch {
	case outcome.Status == batch.Waiting:
		past.Attempts--
		return outcome, handBack("its worker was stopped", time.Second)
	case outcome.Transient && past.Attempts < maxAttempts:
		return outcome, handBack(outcome.Message, min(time.Second<<(past.Attempts-1), time.Minute))
	}
	return outcome, nil
}

// refuse leaves a job to the other workers, and fails it once all have refused it.
func (w Worker) refuse(ctx context.Context, job batch.Job, past *history, cause error) (batch.Outcome, error) {
	outcome := batch.Outcome{Status: batch.Waiting, Message: "refused by the worker: " + cause.Error()}
	if !slices.Contains(past.Refusers, w.name) {
		past.Refusers = append(past.Refusers, w.name)
		w.OnOutcome(job, outcome)
	}
	if past.Refusals++; past.Refusals >= fewestRefusals {
		known, err := w.colleagues(ctx)
		if err == nil && !slices.ContainsFunc(known, func(name string) bool { return !slices.Contains(past.Refusers, name) }) {
			outcome.Status = batch.Failed
			return outcome, nil
		}
	}
	return outcome, handBack(outcome.Message, refusalPause)
}

// handBack returns a job to the queue after a pause.
func handBack(why string, pause time.Duration) error {
	return temporal.NewApplicationErrorWithOptions(why, "", temporal.ApplicationErrorOptions{NextRetryDelay: pause})
}

// do returns when the job has ended, and so have its heartbeats.
func (w Worker) do(ctx context.Context, job batch.Job, past history) batch.Outcome {
	activity.RecordHeartbeat(ctx, past) // counts the attempt, should this worker die
	ctx, cancel := context.WithCancel(ctx)
	var beating sync.WaitGroup
	defer beating.Wait()
	defer cancel()
	beating.Go(func() { heartbeat(ctx, past, cancel) })
	return w.local.Do(ctx, job)
}

// heartbeat keeps the attempt alive, and stops it when the worker is to stop.
// Temporal ends ctx itself once it has given the job to another worker.
func heartbeat(ctx context.Context, past history, stop func()) {
	for ticks := time.Tick(heartbeatEvery); ; {
		select {
		case <-ticks:
			activity.RecordHeartbeat(ctx, past)
		case <-activity.GetWorkerStopChannel(ctx):
			stop()
			return
		case <-ctx.Done():
			return
		}
	}
}
