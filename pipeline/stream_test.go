package pipeline

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/internal/store/output"
)

// streamable returns a video in a format that states no length.
func streamable(t *testing.T, input string, args ...string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "live.nut")
	ffmpeg(t, slices.Concat([]string{"-i", input, "-c", "copy"}, args, []string{path})...)
	video, err := os.ReadFile(path)
	must(t, err)
	return video
}

// pipeOf returns a named pipe that gives data, and ends when end is closed.
func pipeOf(t *testing.T, data []byte, end <-chan struct{}) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	go func() {
		pipe, _ := os.OpenFile(path, os.O_WRONLY, 0)
		_, _ = pipe.Write(data) // the reader tells
		if end != nil {
			<-end
		}
		pipe.Close()
	}()
	return path
}

// serveLive sends a video with no length to each client, and then stays silent.
func serveLive(t *testing.T, input string) (address string) {
	t.Helper()
	video := streamable(t, input)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(video) // the client tells
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//admin:hunter2@", 1) + "/gate?key=hunter2"
}

// watch runs on a live stream of 150 frames until all are written.
func watch(t *testing.T, address string, options Options, at func(done int)) *Summary {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress = func(done, _ int) {
		if at(done); done == 150 {
			cancel()
		}
	}
	summary, err := Run(ctx, address, options)
	must(t, err)
	return summary
}

func folders(dir string) (found []string) {
	for _, path := range names(dir, "2*") {
		found = append(found, filepath.Base(path))
	}
	return found
}

// age makes result folders look two hours old.
func age(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		must(t, os.Chtimes(filepath.Join(dir, summaryName), time.Time{}, time.Now().Add(-2*time.Hour)))
	}
}

func TestLiveStreamRollsOverAndOnlyItsOwnResultsExpire(t *testing.T) {
	options := Options{Dir: t.TempDir(), Resume: true, StreamOptions: StreamOptions{RollEvery: 4 * time.Second}}
	options.Rules.ClockStart = time.Date(2030, 1, 1, 23, 59, 54, 0, time.UTC)
	var firstFrames []int
	options.OnEvent = func(e Event, ended bool) {
		if ended {
			firstFrames = append(firstFrames, e.FirstFrame)
		}
	}
	address := serveLive(t, visits(t))
	summary := watch(t, address, options, func(int) {})
	first := []string{"2030-01-01T235954Z", "2030-01-01T235956Z", "2030-01-02T000000Z", "2030-01-02T000004Z", "2030-01-02T000008Z"}
	if !slices.Equal(folders(options.Dir), first) || !summary.Complete || summary.Frames != 150 || !slices.Equal(firstFrames, []int{1, 41, 81, 121}) {
		t.Fatalf("folders %v, events at %v, %+v", folders(options.Dir), firstFrames, summary)
	}
	second := filepath.Join(options.Dir, first[1])
	if part := storedSummary(t, second); !part.Complete || part.Frames != 40 || !strings.Contains(string(contents(t, second)["events.csv"]), ",41,52,") {
		t.Errorf("the second folder has %+v", part)
	}
	all := contents(t, options.Dir)
	all[summaryName], _ = os.ReadFile(filepath.Join(options.Dir, summaryName))
	for name, data := range all {
		if strings.Contains(string(data), "hunter2") || strings.Contains(name, "masks") || strings.Contains(name, "/.") {
			t.Errorf("%s has the password, or should not be there", name)
		}
	}

	// A user's copy, link, folder and file, all with names like ours.
	in := func(name string) string { return filepath.Join(options.Dir, name) }
	outside := filepath.Join(t.TempDir(), "moved")
	must(t, os.CopyFS(in("2020-01-01T000000Z"), os.DirFS(second)), os.Rename(in(first[0]), outside), os.Symlink(outside, in(first[0])),
		os.Mkdir(in("2020-01-02T000000Z"), 0o700), os.WriteFile(in(first[1]+"/notes.txt"), nil, 0o600))
	clips := t.TempDir()
	must(t, os.WriteFile(filepath.Join(clips, "event000001.mp4"), nil, 0o600), os.Symlink(clips, in(first[1]+"/clips")))
	age(t, in("2020-01-01T000000Z"), in(first[0]), in(first[1]), in(first[2]), in(first[3]))
	options.RollEvery, options.Keep, options.Rules.ClockStart = time.Hour, time.Hour, time.Date(2030, 1, 2, 1, 0, 9, 0, time.UTC)
	watch(t, address, options, func(int) {})
	want := []string{"2020-01-01T000000Z", "2020-01-02T000000Z", first[0], first[1], first[4], "2030-01-02T010009Z"}
	if !slices.Equal(folders(options.Dir), want) || len(names(second, "*")) != 2 || len(names(clips, "*")) != 1 || len(names(outside, "*")) != len(names(in(want[0]), "*")) {
		t.Errorf("left are %v, and in the second %v", folders(options.Dir), names(second, "*"))
	}
}

func TestKilledStreamsFolderIsFinishedByTheNextRun(t *testing.T) {
	checkpointEvery(t, 32)
	address, killed := serveLive(t, visits(t)), t.TempDir()
	options := Options{Dir: t.TempDir(), Resume: true, Save: []Output{Events, Report, Clips}}
	options.Rules.ClockStart = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	watch(t, address, options, func(done int) {
		if done == 85 { // the next checkpoint has to wait for this frame
			awaitCheckpoint(options.Dir)
			if err := os.CopyFS(killed, os.DirFS(options.Dir)); err != nil {
				t.Error(err)
			}
		}
	})
	// Its camera may be down.
	down, _, _ := serveCamera(t)
	waiting := options
	waiting.Dir, waiting.GiveUpAfter = t.TempDir(), time.Millisecond
	must(t, os.CopyFS(waiting.Dir, os.DirFS(killed)))
	if _, err := Run(t.Context(), down, waiting); err == nil {
		t.Error("a camera that is down gives no error")
	}
	options.Dir = killed
	watch(t, address, options, func(int) {})
	found := folders(killed)
	left := contents(t, filepath.Join(killed, found[0]))
	if len(found) != 2 || left["clips/event000002.mp4"] == nil || names(killed, found[0], ".*") != nil || !strings.Contains(string(left["events.csv"]), ",41,52,") {
		t.Errorf("folders %v, the first with %v", found, names(killed, found[0], "*"))
	}
	sameFiles(t, contents(t, filepath.Join(waiting.Dir, found[0])), left)
}

func TestKeepGoesByThisMachinesClockAndActsOnAFullDisk(t *testing.T) {
	lapse := filepath.Join(t.TempDir(), "lapse.mkv")
	ffmpeg(t, "-r", "1/3600", "-i", visits(t), "-frames:v", "6", "-c:v", "ffv1", lapse)
	video, options := streamable(t, lapse), Options{Dir: t.TempDir(), Resume: true, StreamOptions: StreamOptions{Keep: time.Hour}}
	mustRun(t, options, pipeOf(t, video, nil))
	all := names(options.Dir, "2*")
	if len(all) != 6 {
		t.Fatalf("six hours leave %v", all)
	}
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	age(t, all[:4]...)
	must(t, os.Symlink("/dev/full", output.Draft(filepath.Join(options.Dir, summaryName))))
	if _, err := Run(t.Context(), pipeOf(t, video, nil), options); !errors.Is(err, syscall.ENOSPC) || !slices.Equal(names(options.Dir, "2*"), all[4:]) {
		t.Errorf("got %v, and left are %v", err, folders(options.Dir))
	}
}

func TestPausedPipeHoldsNoFrameBack(t *testing.T) {
	const count = 27 // the last batch is short
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	options := Options{Dir: t.TempDir(), Progress: func(done, _ int) {
		if done == count {
			cancel()
		}
	}}
	if _, err := Run(ctx, pipeOf(t, streamable(t, visits(t), "-frames:v", "27"), t.Context().Done()), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
