package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// visits is 150 frames at 10 a second, with a box in the first 12 of every 40.
func visits(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "visits.mkv")
	const scene = `color=0x406040:64x48:10:15[a];color=white:12x12:10[b];[a][b]overlay=x='mod(37*t,50)':y=20:enable='lt(mod(n,40),12)':shortest=1`
	if out, err := exec.Command("ffmpeg", "-filter_complex", scene, "-c:v", "ffv1", path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

// contents reads every file below dir but run.json, which has timings.
func contents(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	all := map[string][]byte{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != summaryName {
			all[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return all
}

// Checkpoints fall before, within and after events, and in their padding.
func TestEverySinkResumes(t *testing.T) {
	defer func(usual int) { checkpointFrames = usual }(checkpointFrames)
	checkpointFrames = 24
	input, whole := visits(t), t.TempDir()
	var calls []string
	options := Options{Dir: whole, Save: Outputs(), Resume: true}
	options.OnEvent = func(e Event, ended bool) { calls = append(calls, fmt.Sprint(e.FirstFrame, e.LastFrame, ended)) }
	if _, err := Run(t.Context(), input, options); err != nil {
		t.Fatal(err)
	}
	want := contents(t, whole)
	if len(calls) != 8 || calls[2] != "41 43 false" || calls[3] != "41 52 true" || want["clips/event000004.mp4"] == nil {
		t.Fatalf("the events were %q", calls)
	}

	// Going back to an earlier checkpoint is what a kill does, and here the sinks
	// have even been closed since.
	options.Dir = t.TempDir()
	checkpoint := filepath.Join(options.Dir, checkpointName)
	for stop := checkpointFrames + 1; stop < 130; stop += checkpointFrames {
		var earlier []byte
		ctx, cancel := context.WithCancel(t.Context())
		options.Progress = func(done, _ int) {
			if done == stop {
				awaitCheckpoint(options.Dir)
				earlier, _ = os.ReadFile(checkpoint)
				cancel()
			}
		}
		if _, err := Run(ctx, input, options); err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		} else if err != nil && os.WriteFile(checkpoint, earlier, 0o600) != nil {
			t.Fatal("cannot put the checkpoint back")
		}
		cancel()
	}
	if _, err := Run(t.Context(), input, options); err != nil {
		t.Fatal(err)
	}
	got := contents(t, options.Dir)
	for name := range want {
		if !bytes.Equal(got[name], want[name]) {
			t.Errorf("%s differs from an unbroken run's", name)
		}
	}
	if len(got) != len(want) {
		t.Errorf("%d files, want %d", len(got), len(want))
	}
}
