package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func mustRun(t *testing.T, options Options, inputs ...string) *Summary {
	t.Helper()
	summary, err := RunJoined(t.Context(), inputs, options)
	must(t, err)
	return summary
}

func ffmpeg(t *testing.T, args ...string) {
	t.Helper()
	if out, err := exec.Command("ffmpeg", append([]string{"-y"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func checkpointEvery(t *testing.T, count int) {
	usual := checkpointFrames
	checkpointFrames = count
	t.Cleanup(func() { checkpointFrames = usual })
}

// awaitCheckpoint waits for one that is on its way to the disk.
func awaitCheckpoint(dir string) {
	draft := output.Draft(checkpointName)
	for names(dir, draft) != nil || names(dir, "*", draft) != nil {
		time.Sleep(time.Millisecond)
	}
}

// stopAt cancels a run once it has written so many frames.
func stopAt(t *testing.T, count int, options Options, inputs ...string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(done, _ int) {
		if done == count {
			cancel()
		}
	}
	if _, err := RunJoined(ctx, inputs, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("stopping at %d: %v", count, err)
	}
}

func sameFiles(t *testing.T, got, want map[string][]byte) {
	t.Helper()
	if !maps.EqualFunc(got, want, bytes.Equal) {
		maps.DeleteFunc(got, func(name string, data []byte) bool { return bytes.Equal(data, want[name]) })
		t.Errorf("of %d files, some are missing, or these differ: %v", len(want), slices.Sorted(maps.Keys(got)))
	}
}

func TestStoppedRunResumesWithItsWarnings(t *testing.T) {
	checkpointEvery(t, 16)
	input, damaged := visits(t), filepath.Join(t.TempDir(), "damaged.mp4")
	ffmpeg(t, "-i", input, "-g", "10", "-bsf:v", `noise=amount=eq(n\,15)`, damaged)
	inputs := []string{damaged, input, "checkpoint_test.go"}
	options := Options{Dir: t.TempDir(), Resume: true, Span: frames.Span{Start: frames.Position{Frame: 4}, Step: 2}}
	whole, want := mustRun(t, options, inputs...), contents(t, options.Dir)

	options.Dir = t.TempDir()
	stopAt(t, 20, options, inputs...)
	options.Solver.Threads = 1
	stopAt(t, 90, options, inputs...)
	resumed := mustRun(t, options, inputs...)
	sameFiles(t, contents(t, options.Dir), want)
	if resumed.Kept < 80 || resumed.Frames != whole.Frames || whole.Damaged != 2 || !slices.Equal(resumed.Warnings, whole.Warnings) {
		t.Errorf("kept %d of %d frames, and warns of %q, not %q", resumed.Kept, resumed.Frames, resumed.Warnings, whole.Warnings)
	}
	if again := mustRun(t, options, inputs...); again.Kept != whole.Frames || again.Damaged != whole.Damaged || again.Seconds != resumed.Seconds {
		t.Errorf("a complete result gives %+v", again)
	}
}

// A nuclearSpy is the nuclear norm, and tells when a solver uses it.
type nuclearSpy func()

func (nuclearSpy) Value(_ int, x float64) float64 { return x }
func (nuclearSpy) Slope(int, float64) float64     { return 1 }
func (used nuclearSpy) Prox(_ int, b, tau float64) float64 {
	used()
	return max(b-tau, 0)
}

func TestStopDuringASolveKeepsTheWork(t *testing.T) {
	input, options := filepath.Join(t.TempDir(), "noisy.mp4"), Options{Dir: t.TempDir(), Resume: true}
	ffmpeg(t, "-i", visits(t), "-vf", "noise=alls=20:allf=t", input) // or there is nothing to solve
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var written atomic.Int64
	options.Progress = func(done, _ int) { written.Store(int64(done)) }
	options.Solver.CustomPenalty = nuclearSpy(func() {
		if written.Load() > 0 {
			cancel()
		}
	})
	stopped, err := Run(ctx, input, options)
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if kept := mustRun(t, options, input).Kept; kept != stopped.Frames {
		t.Errorf("%d frames were kept of %d", kept, stopped.Frames)
	}
}

func TestResumeAfterAFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	checkpointEvery(t, 32)
	input, options := visits(t), Options{Dir: t.TempDir(), Resume: true}
	mustRun(t, options, input)
	want := contents(t, options.Dir)
	for _, name := range []string{"masks/bin000090.png", checkpointName, summaryName, "events.json"} {
		options.Dir = t.TempDir()
		full := false
		options.Progress = func(done, _ int) {
			if done >= 40 && !full { // the last checkpoint's draft may still be there
				full = os.Symlink("/dev/full", output.Draft(filepath.Join(options.Dir, name))) == nil
			}
		}
		if _, err := Run(t.Context(), input, options); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("%s: got %v", name, err)
		}
		if options.Progress = nil; mustRun(t, options, input).Kept < 32 {
			t.Errorf("%s: the work was done again", name)
		}
		sameFiles(t, contents(t, options.Dir), want)
	}
}

func TestResumeRefusesAndLeavesAllAsItWas(t *testing.T) {
	checkpointEvery(t, 16)
	input, options := visits(t), Options{Dir: t.TempDir(), Resume: true}
	stopAt(t, 20, options, input)
	refused := func(want, input string, options Options) {
		t.Helper()
		before := contents(t, options.Dir)
		if summary, err := Run(t.Context(), input, options); summary != nil || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		sameFiles(t, contents(t, options.Dir), before)
	}
	for want, change := range map[string]func(*Options){
		"sensitivity 0.5, not 0.7": func(o *Options) { o.Sensitivity = 0.7 },
		"with save":                func(o *Options) { o.Save = []Output{Masks} },
		"with end":                 func(o *Options) { o.Span.End.Frame = 99 },
		"with ignore":              func(o *Options) { o.Ignore = []string{"0,0 9,9"} },
		"with seed":                func(o *Options) { o.Solver.Seed = 1 },
		"with max-rank 0, not 2":   func(o *Options) { o.Solver.MaxRank = 2 },
		"with outlier-share":       func(o *Options) { o.Solver.OutlierShare = 0.3 },
		"with sample-share":        func(o *Options) { o.Solver.SampleShare = 0.3 },
		"already holds results":    func(o *Options) { o.Resume = false },
	} {
		changed := options
		change(&changed)
		refused(want, input, changed)
	}
	refused("other input", clip(t), options)

	unlock, err := output.Lock(options.Dir)
	must(t, err)
	refused("another process", input, options)
	unlock()

	path := filepath.Join(options.Dir, checkpointName)
	data, err := os.ReadFile(path)
	data[len(data)/2] ^= 1
	must(t, err, os.WriteFile(path, data, 0o600))
	refused("the checkpoint is damaged", input, options)

	options.Overwrite = true
	if summary := mustRun(t, options, input); summary.Kept != 0 || summary.Frames != 150 {
		t.Errorf("overwriting gives %+v", summary)
	}
}

// A weightedNorm is the nuclear norm times a weight.
type weightedNorm float64

func (w weightedNorm) Value(_ int, x float64) float64     { return float64(w) * x }
func (w weightedNorm) Slope(int, float64) float64         { return float64(w) }
func (w weightedNorm) Prox(_ int, b, tau float64) float64 { return max(b-tau*float64(w), 0) }

func TestResumeNeedsTheSameCustomPenalty(t *testing.T) {
	input, options := visits(t), Options{Dir: t.TempDir(), Resume: true}
	options.Solver.CustomPenalty = weightedNorm(1)
	stopAt(t, 20, options, input)
	changed := options
	changed.Solver.CustomPenalty = weightedNorm(1.01)
	if _, err := Run(t.Context(), input, changed); !strings.Contains(fmt.Sprint(err), "with custom-penalty") {
		t.Errorf("got %v", err)
	}
	if mustRun(t, options, input).Kept < 20 {
		t.Error("the work was done again")
	}
}

func TestFirstReleasesCheckpointTakesSettingsThatItDidNotRecord(t *testing.T) {
	options := firstRelease(t.TempDir())
	options.Solver.MaxRank = 3
	must(t, os.CopyFS(options.Dir, os.DirFS("testdata/v1/stopped")))
	if kept := mustRun(t, options, "testdata/v1/clip.mkv").Kept; kept != 80 {
		t.Errorf("%d frames were kept", kept)
	}
}

// A spyPenalty calls a function whenever its curve is looked at.
type spyPenalty struct {
	weightedNorm
	looked func()
}

func (p spyPenalty) Value(i int, x float64) float64 {
	p.looked()
	return p.weightedNorm.Value(i, x)
}

func TestFailedRestartRemovesNothing(t *testing.T) {
	input, options := visits(t), Options{Dir: t.TempDir(), Resume: true, Overwrite: true}
	mustRun(t, options, input)
	want := contents(t, options.Dir)
	// The picture vanishes once it has been read, so preparing fails only the second time.
	picture := filepath.Join(t.TempDir(), "region.png")
	ffmpeg(t, "-f", "lavfi", "-i", "color=white:64x48", "-frames:v", "1", picture)
	options.Regions, options.Solver.CustomPenalty = []string{picture}, spyPenalty{1, func() { _ = os.Remove(picture) }}
	if _, err := Run(t.Context(), input, options); !strings.Contains(fmt.Sprint(err), "region.png") {
		t.Errorf("got %v", err)
	}
	sameFiles(t, contents(t, options.Dir), want)
}

func TestJoinedFilesGiveTheWholeOnesResults(t *testing.T) {
	input, dir := visits(t), t.TempDir()
	ffmpeg(t, "-i", input, "-c:v", "ffv1", "-g", "1", "-f", "segment", "-segment_frames", "45,47", "-reset_timestamps", "1", filepath.Join(dir, "%d.mkv"))
	whole, joined := Options{Dir: t.TempDir(), Save: []Output{Masks, Events}}, Options{Dir: t.TempDir(), Save: []Output{Masks, Events}}
	mustRun(t, whole, input)
	if last := mustRun(t, joined, names(dir, "*")...).Input.Parts[2]; *last.FirstFrame != 48 || *last.Start != 4.7 {
		t.Errorf("the last part is placed at %d and %v s", *last.FirstFrame, *last.Start)
	}
	sameFiles(t, contents(t, joined.Dir), contents(t, whole.Dir))
}

// firstRelease spells out the stored run's settings, since defaults may change.
func firstRelease(dir string) Options {
	return Options{
		Dir: dir, Resume: true, Save: []Output{Events, Report},
		Solver: decompose.Options{Method: "pcp", Tol: 0.002, MaxIter: 20},
		Window: 80, AbsorbAfter: 3 * time.Minute, Sensitivity: 0.5, Align: "auto", Scale: 1,
		EventOptions: EventOptions{Rules: EventRules{MinSize: "0.1%", MinLength: 300 * time.Millisecond, MergeGap: 2 * time.Second, Padding: time.Second}},
	}
}

// testdata/v1 was written by the first release, and must never be written again:
// a stopped run of clip.mkv, and a model. In the clip a box shows in frames 41
// to 52, and again from 81 to 92.
func TestFirstReleasesFilesStillOpen(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/v1")))
	t.Chdir(dir)
	for _, options := range []Options{firstRelease("stopped"), {Dir: "adopted", Model: "clip.model"}} {
		summary := mustRun(t, options, "clip.mkv")
		found := string(contents(t, options.Dir)["events.csv"])
		if options.Resume != (summary.Kept > 0) || strings.Count(found, "\n") != 3 || !strings.Contains(found, ",41,52,") || !strings.Contains(found, ",81,92,") {
			t.Errorf("%s: %d frames were kept, and the events are\n%s", options.Dir, summary.Kept, found)
		}
	}
}

// Whatever a checkpoint's header says behind a right checksum, a run ends
// without a panic.
func FuzzCheckpointHeader(f *testing.F) {
	var header json.RawMessage
	var state []byte
	if err := checkpointFormat.Load("testdata/v1/stopped/"+checkpointName, &header, func(r io.Reader) (err error) {
		state, err = io.ReadAll(r)
		return err
	}); err != nil {
		f.Fatal(err)
	}
	for _, key := range []string{`"part":`, `"number":`, `"frames":`, `"damaged":`, `"Size":`} {
		f.Add(bytes.ReplaceAll(header, []byte(key), []byte(key+"-1,\"was\":")))
		f.Add(bytes.ReplaceAll(header, []byte(key), []byte(key+"9,\"was\":")))
	}
	f.Fuzz(func(t *testing.T, header []byte) {
		if !json.Valid(header) {
			return
		}
		options := firstRelease(t.TempDir())
		must(t, os.CopyFS(options.Dir, os.DirFS("testdata/v1/stopped")),
			output.Save(filepath.Join(options.Dir, checkpointName), checkpointFormat.Content(json.RawMessage(header), func(w io.Writer) error {
				_, err := w.Write(state)
				return err
			})))
		if summary, err := Run(t.Context(), "testdata/v1/clip.mkv", options); err == nil && !summary.Complete {
			t.Errorf("no error, but %+v", summary)
		}
	})
}
