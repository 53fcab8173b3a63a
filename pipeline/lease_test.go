package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/bgsplit/bgsplit/internal/store/output"
)

func TestRunThatLostItsLockLeavesTheSuccessorsFiles(t *testing.T) {
	checkpointEvery(t, 16)
	input := visits(t)
	for _, stopped := range []bool{false, true} {
		options := Options{Dir: t.TempDir(), Save: []Output{Events, Report}}
		files := []string{checkpointName, summaryName, "events.json", "report.html"}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		options.Progress = func(done, _ int) {
			if done != 1 { // the first checkpoint waits for this call
				return
			}
			err := os.Remove(filepath.Join(options.Dir, ".lock")) // frees the folder, as a file server would
			_, lockErr := output.Acquire(options.Dir)
			for _, name := range files {
				err = errors.Join(err, os.WriteFile(filepath.Join(options.Dir, name), []byte("successor"), 0o600))
			}
			if err != nil || lockErr != nil {
				t.Error(err, lockErr)
			}
			if stopped {
				stop()
			}
		}
		if _, err := Run(ctx, input, options); !errors.Is(err, output.ErrBusy) {
			t.Errorf("stopped %v: got %v", stopped, err)
		}
		for _, name := range files {
			if data, err := os.ReadFile(filepath.Join(options.Dir, name)); string(data) != "successor" {
				t.Errorf("stopped %v: %s was replaced (%v)", stopped, name, err)
			}
		}
	}
}
