package cluster

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"go.temporal.io/sdk/testsuite"

	"github.com/bgsplit/bgsplit/internal/job/batch"
)

func TestWhenAWorkerGivesUp(t *testing.T) {
	mounted, bare := batch.Resolve(t.TempDir()), batch.Resolve(t.TempDir())
	if err := os.WriteFile(filepath.Join(string(mounted), "batch.json"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	w := Worker{
		Allowed: Allowance{Roots: []batch.Path{mounted, bare}}, OnOutcome: func(batch.Job, batch.Outcome) {}, name: "this",
		colleagues: func(context.Context) ([]string, error) { return []string{"this", "other"}, nil },
	}
	for _, c := range []struct {
		about   string
		folder  batch.Path
		past    history
		givesUp bool
	}{
		{"every attempt has died", mounted, history{Attempts: maxAttempts}, true},
		{"a busy worker has yet to see it", bare, history{Refusals: 1000}, false},
		{"a worker may be about to start", bare, history{Refusals: 1, Refusers: []string{"other"}}, false},
		{"all have refused it", bare, history{Refusals: 1000, Refusers: []string{"other"}}, true},
	} {
		env := new(testsuite.WorkflowTestSuite).NewTestActivityEnvironment()
		env.RegisterActivity(w.attempt)
		env.SetHeartbeatDetails(c.past)
		var outcome batch.Outcome
		result, err := env.ExecuteActivity(w.attempt, batch.Job{Version: 1, Dir: c.folder + "/a", Inputs: []batch.Path{c.folder + "/a.mp4"}})
		if err == nil {
			err = result.Get(&outcome)
		}
		if (err == nil) != c.givesUp || c.givesUp && outcome.Status != batch.Failed {
			t.Errorf("%s: got %v, %v", c.about, outcome, err)
		}
	}
}
