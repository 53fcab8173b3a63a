package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/bgsplit/bgsplit/internal/job/batch"
)

// Width implements batch.Route. It bounds the open requests, not the work.
func (*Cluster) Width() int { return 32 }

// Start implements batch.Route. A job that is already queued or running is
// only waited for.
func (c *Cluster) Start(ctx context.Context, job batch.Job) (func() (batch.Outcome, error), error) {
	run, err := c.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID:                       c.workflowID(job),
		TaskQueue:                c.queue,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}, workflowName, job)
	if err != nil {
		return nil, fmt.Errorf("cannot submit %s: %w", job.Name(), err)
	}
	return func() (outcome batch.Outcome, err error) {
		err = run.Get(ctx, &outcome)
		if ended, ok := errors.AsType[*temporal.WorkflowExecutionError](err); ok {
			return failure(ended), nil
		}
		if err != nil {
			err = fmt.Errorf("lost sight of %s, which the workers will still do: %w", job.Name(), err)
		}
		return outcome, err
	}, nil
}

// workflowID is the same for the same work. Other flags make another workflow,
// so that they are refused by the result and not passed over.
func (c *Cluster) workflowID(job batch.Job) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", c.queue, job.Dir, job.Inputs, job.Flags))
	return fmt.Sprintf("bgsplit/%s/%x", job.Name(), sum[:12])
}

const workerDied = "its worker stopped answering"

// failure is the outcome of a workflow that ended without one.
func failure(ended error) batch.Outcome {
	message := "the workflow ended: " + errors.Unwrap(ended).Error()
	if _, ok := errors.AsType[*temporal.TimeoutError](ended); ok {
		message = workerDied
	} else if cause, ok := errors.AsType[*temporal.ApplicationError](ended); ok {
		message = cause.Message()
	}
	return batch.Outcome{Status: batch.Failed, Message: message}
}

// Idle reports whether the server knows of no worker on the queue.
func (c *Cluster) Idle(ctx context.Context) bool {
	workers, err := c.workers(ctx)
	return err == nil && len(workers) == 0
}

// workers names those that the server has heard from in the last minutes. It
// asks who polls for workflows, as a busy worker does not poll for activities.
func (c *Cluster) workers(ctx context.Context) (names []string, err error) {
	queue, err := c.client.DescribeTaskQueue(ctx, c.queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range queue.GetPollers() {
		names = append(names, poller.GetIdentity())
	}
	return names, err
}
