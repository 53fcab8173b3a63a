package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// The clip is a white box that crosses a dark green field, a pixel a frame.
const (
	clipWidth, clipHeight, clipFrames = 129, 65, 100
	boxSide, boxTop                   = 16, 24
)

func clip(t *testing.T) string {
	t.Helper()
	pix := make([]byte, 0, 3*clipWidth*clipHeight*clipFrames)
	for i := range cap(pix) / 3 {
		left, x, y := i/(clipWidth*clipHeight), i%clipWidth, i/clipWidth%clipHeight
		if image.Pt(x-left, y-boxTop).In(image.Rect(0, 0, boxSide, boxSide)) {
			pix = append(pix, 230, 230, 230)
		} else {
			pix = append(pix, 30, 110, 30)
		}
	}
	path := filepath.Join(t.TempDir(), "clip.mkv")
	command := exec.Command("ffmpeg", "-f", "rawvideo", "-pix_fmt", "bgr24", "-s", fmt.Sprint(clipWidth, "x", clipHeight), "-i", "-", "-c:v", "ffv1", path)
	command.Stdin = strings.NewReader(string(pix))
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

func readVideo(t *testing.T, path string) (all []frames.Frame) {
	t.Helper()
	source, err := frames.Open(path, frames.Options{OnDamage: func(d frames.Damage) { t.Errorf("%s: %v", path, d) }})
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	for {
		var frame frames.Frame
		if err := source.Read(&frame); errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		all = append(all, frame)
	}
}

func storedSummary(t *testing.T, dir string) (summary Summary) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "run.json"))
	if err := errors.Join(err, json.Unmarshal(data, &summary)); err != nil {
		t.Fatal(err)
	}
	return summary
}

func names(pattern ...string) []string {
	found, _ := filepath.Glob(filepath.Join(pattern...))
	return found
}

func TestEveryOutputShowsTheRightThing(t *testing.T) {
	dir := t.TempDir()
	summary, err := Run(t.Context(), clip(t), Options{Dir: dir, Save: Outputs()})
	if err != nil {
		t.Fatal(err)
	}
	if stored := storedSummary(t, dir); !reflect.DeepEqual(&stored, summary) || !stored.Complete || stored.Frames != clipFrames {
		t.Errorf("stored %+v, returned %+v", stored, summary)
	}
	const index = 50
	inside, outside := image.Pt(index+boxSide/2, boxTop+boxSide/2), image.Pt(clipWidth-1, clipHeight-1)
	field := [3]float64{30, 110, 30}
	for name, want := range map[string][2][3]float64{
		"masks":          {{255, 255, 255}, {}},
		"stills":         {field, field},
		"background.mp4": {field, field},
		"foreground.mp4": {{230, 230, 230}, {}},
		"overlay.mp4":    {{159, 159, 239}, field},
	} {
		all := readVideo(t, filepath.Join(dir, name))
		if len(all) != clipFrames && name != "stills" {
			t.Fatalf("%s has %d frames", name, len(all))
		}
		frame := all[min(index, len(all)-1)]
		for i, at := range []image.Point{inside, outside} {
			for k, got := range frame.Pix[3*(at.Y*frame.Width+at.X):][:3] {
				if math.Abs(float64(got)-want[i][k]) > 16 {
					t.Errorf("%s at %v: channel %d is %d, want %v", name, at, k, got, want[i][k])
				}
			}
		}
	}
}

func TestMasksOnly(t *testing.T) {
	dir, calls := t.TempDir(), 0
	progress := func(done, total int) {
		if done != calls || total != clipFrames {
			t.Errorf("call %d reports %d of %d", calls, done, total)
		}
		calls++
	}
	if _, err := Run(t.Context(), clip(t), Options{Dir: dir, MasksOnly: true, Progress: progress}); err != nil {
		t.Fatal(err)
	}
	if n := len(names(dir, "*")); n != clipFrames || calls != clipFrames+1 {
		t.Errorf("%d files after %d calls", n, calls)
	}
	file, err := os.Open(filepath.Join(dir, "bin000100.png"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if config, err := png.DecodeConfig(file); err != nil || config.Width != clipWidth || config.Height != clipHeight {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestCancelledRunLeavesWholeOutputsWithoutHoles(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := t.TempDir()
	_, err := Run(ctx, clip(t), Options{Dir: dir, Save: []Output{Masks, Overlay}, Progress: func(done, _ int) {
		if done == 20 {
			cancel()
		}
	}})
	summary := storedSummary(t, dir)
	if !errors.Is(err, context.Canceled) || summary.Complete || summary.Frames < 20 || summary.Frames == clipFrames {
		t.Fatalf("got %v, %+v", err, summary)
	}
	for _, name := range []string{"masks", "overlay.mp4"} {
		if all := readVideo(t, filepath.Join(dir, name)); len(all) != summary.Frames || all[len(all)-1].Number != summary.Frames {
			t.Errorf("%s has %d frames, want %d", name, len(all), summary.Frames)
		}
	}
}

func TestFullDiskIsAnError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	input := clip(t)
	for _, name := range []string{"masks/bin000040.png", "times.csv", "overlay.mp4", "run.json"} {
		path := filepath.Join(t.TempDir(), name)
		dir := strings.TrimSuffix(path, name)
		fill := func(done, _ int) {
			if done == 0 {
				_ = os.MkdirAll(filepath.Dir(path), 0o700) // a failure shows below
				_ = os.Symlink("/dev/full", output.Draft(path))
			}
		}
		_, err := Run(t.Context(), input, Options{Dir: dir, Save: Outputs(), Progress: fill})
		if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), path) || storedSummary(t, dir).Complete {
			t.Errorf("%s: got %v", name, err)
		}
		if left := append(names(dir, ".*"), names(dir, "*", ".*")...); len(left) > 0 || name != "run.json" && len(names(path)) > 0 {
			t.Errorf("%s: a broken file is left (drafts: %v)", name, left)
		}
	}
}
