package batch

import (
	"context"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/store/output"
)

// Local is the route that does jobs on this machine, in child processes.
type Local struct {
	idle chan *child
}

// NewLocal prepares for so many jobs at once.
func NewLocal(jobs int) *Local { return &Local{make(chan *child, jobs)} }

// Width implements Route.
func (l *Local) Width() int { return cap(l.idle) }

// Start implements Route.
func (l *Local) Start(ctx context.Context, job Job) (func() (Outcome, error), error) {
	return func() (Outcome, error) { return l.Do(ctx, job), nil }, nil
}

// Do starts a job, resumes it, or finds it done. It waits while another
// process is writing the result. If ctx ends first, the outcome is Waiting.
func (l *Local) Do(ctx context.Context, j Job) Outcome {
	if slices.ContainsFunc(j.Inputs, isSpecial) { // run would take it for a stream, and might never end
		return Outcome{Status: Unreadable, Message: "a pipe or a device, not a recording"}
	}
	for ctx.Err() == nil {
		if outcome, done := j.Done(); done {
			return outcome
		}
		before := stamp(j.file(summaryName))
		switch end := l.run(ctx, j); {
		case end.finished:
			return j.finish()
		case ctx.Err() != nil:
		case strings.Contains(end.message, output.ErrBusy.Error()):
			j.awaitWriter(ctx)
		default:
			return j.failure(end, stamp(j.file(summaryName)) != before)
		}
	}
	return Outcome{Status: Waiting}
}

// run prefers an idle child. Only a new one's death counts against the job,
// since a used one may have retired, or been harmed by an earlier recording.
func (l *Local) run(ctx context.Context, job Job) exit {
	select {
	case used := <-l.idle:
		if end := l.employ(ctx, used, job); !end.crashed || ctx.Err() != nil {
			return end
		}
	default:
	}
	fresh, err := startChild()
	if err != nil {
		return exit{crashed: true, message: err.Error()}
	}
	return l.employ(ctx, fresh, job)
}

func (l *Local) employ(ctx context.Context, c *child, job Job) exit {
	end, ready := c.do(ctx, job)
	if ready {
		select {
		case l.idle <- c:
		default:
			_ = c.dismiss() // its work is done
		}
	}
	return end
}

// Close ends the idle children. No job may be starting.
func (l *Local) Close() {
	for len(l.idle) > 0 {
		_ = (<-l.idle).dismiss()
	}
}
