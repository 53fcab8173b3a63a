// Package cluster does a batch's jobs on many machines, through Temporal.
//
// Each recording is a workflow of its own with one activity. No history or
// payload therefore grows with the batch, and Temporal's task queue does all
// the scheduling.
package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bgsplit/bgsplit/internal/job/batch"
)

// These names are stored in Temporal's histories.
const (
	workflowName = "bgsplit.Recording"
	activityName = "bgsplit.Run"
)

const (
	heartbeatEvery = 2 * time.Second
	// heartbeatTimeout is how soon a dead worker's recording goes to another.
	heartbeatTimeout = 15 * time.Second
	// maxAttempts bounds those that crash, fail midway or lose their worker.
	maxAttempts = 10
	// longestAttempt is there because Temporal wants one; heartbeats find the dead.
	longestAttempt = 30 * 24 * time.Hour
)

// A Cluster is a connection to one task queue of a Temporal server.
type Cluster struct {
	client client.Client
	queue  string
}

// Dial connects to the server at address. The namespace, TLS and API key come
// from Temporal's own environment variables and configuration file.
func Dial(ctx context.Context, address, queue string, logger *slog.Logger) (*Cluster, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, fmt.Errorf("in Temporal's settings: %w", err)
	}
	options.HostPort, options.Logger = address, log.NewStructuredLogger(logger)
	connection, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to Temporal at %s: %w", address, err)
	}
	return &Cluster{connection, queue}, nil
}

// Close drops the connection. Jobs that were submitted go on.
func (c *Cluster) Close() { c.client.Close() }

// recording is the workflow.
func recording(ctx workflow.Context, job batch.Job) (outcome batch.Outcome, err error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: longestAttempt,
		HeartbeatTimeout:    heartbeatTimeout,
		// The workers count the attempts, since Temporal would count stops and refusals too.
		RetryPolicy: &temporal.RetryPolicy{MaximumInterval: time.Minute},
	})
	err = workflow.ExecuteActivity(ctx, activityName, job).Get(ctx, &outcome)
	return outcome, err
}
