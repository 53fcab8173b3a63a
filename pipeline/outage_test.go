package pipeline

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// serveCamera gives each video that is sent to it to one client, and is down
// while it has none. It hangs up after a video when something is sent to cut.
func serveCamera(t *testing.T) (address string, videos chan<- []byte, cut chan<- bool) {
	t.Helper()
	waiting, cuts := make(chan []byte, 1), make(chan bool, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case video := <-waiting:
			_, _ = w.Write(video) // the client tells
			w.(http.Flusher).Flush()
		default:
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		select {
		case <-cuts:
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, waiting, cuts
}

// start runs in the background, until stop is called.
func start(t *testing.T, address string, options Options) (stop func() *Summary) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan *Summary, 1)
	go func() {
		summary, err := Run(ctx, address, options)
		if err != nil {
			t.Error(err)
		}
		done <- summary
	}()
	return func() *Summary {
		cancel()
		return <-done
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never came", what)
		}
	}
}

func healthSays(dir, text string) func() bool {
	return func() bool { return strings.Contains(fmt.Sprint(CheckHealth(dir)), text) }
}

func TestOutageEndsTheEventAndTheFolderAndIsShown(t *testing.T) {
	t.Parallel()
	address, videos, cut := serveCamera(t)
	video := streamable(t, visits(t), "-frames:v", "50") // it stops within the second event
	options := Options{Dir: t.TempDir(), Name: "gate", Save: []Output{Events, Report, Clips}, StreamOptions: StreamOptions{Keep: time.Hour}}
	options.Rules.ClockStart = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	var ended, written atomic.Int32
	options.Progress = func(done, _ int) { written.Store(int32(done)) }
	options.OnEvent = func(_ Event, end bool) {
		if end {
			ended.Add(1)
		}
	}
	videos <- video
	stop := start(t, address, options)
	eventually(t, "the last frame", func() bool { return written.Load() == 50 })
	must(t, CheckHealth(options.Dir))

	cut <- true
	eventually(t, "word of the outage", healthSays(options.Dir, "gate has given no video since"))
	first := names(options.Dir, "2*")[0]
	files := contents(t, first)
	if ended.Load() != 2 || files["clips/event000002.mp4"] == nil || !strings.Contains(string(files["report.html"]), " on:</b>") {
		t.Errorf("%d events have ended, and the folder has %v", ended.Load(), names(first, "*"))
	}
	for _, dir := range []string{first, options.Dir} {
		if s := storedSummary(t, dir); s.Complete != (dir == first) || len(s.Stream.Outages) != 1 || !strings.Contains(fmt.Sprint(s.Warnings), "connection was lost") {
			t.Errorf("%s has %+v", dir, s)
		}
	}
	age(t, first)
	eventually(t, "the folder's expiry", func() bool { return folders(options.Dir) == nil })

	videos <- video
	eventually(t, "the last frame", func() bool { return written.Load() == 100 })
	must(t, CheckHealth(options.Dir))
	age(t, options.Dir)
	if !healthSays(options.Dir, "no frame has been analysed")() {
		t.Error("a run that hangs passes for healthy")
	}
	whole, second := stop(), names(options.Dir, "2*")[0]
	if s := storedSummary(t, second).Stream; s.Reconnections != 1 || len(whole.Stream.Outages) != 1 || isOngoing(whole.Stream.Outages[0]) {
		t.Errorf("the second folder has %+v, and the whole %+v", s, whole.Stream)
	}
	if !strings.Contains(string(contents(t, second)["report.html"]), " s):</b>") || !healthSays(options.Dir, "the run has ended")() {
		t.Error("the next report does not say how long the outage was, or an ended run passes for healthy")
	}
}

func TestResumeWaitsForACameraThatIsDown(t *testing.T) {
	t.Parallel()
	address, videos, _ := serveCamera(t)
	video, options := streamable(t, visits(t)), Options{Dir: t.TempDir(), Resume: true, StreamOptions: StreamOptions{Keep: time.Hour}}
	mustRun(t, options, pipeOf(t, video, nil))
	age(t, names(options.Dir, "2*")...)

	stop := start(t, address, options)
	eventually(t, "word of the outage", healthSays(options.Dir, "has given no video since"))
	if left := folders(options.Dir); left != nil {
		t.Errorf("%v did not expire", left)
	}
	videos <- video
	eventually(t, "the first event", func() bool { return names(options.Dir, "*", "snapshots", "*.jpg") != nil })
	summary := stop()
	report, err := os.ReadFile(filepath.Join(names(options.Dir, "2*")[0], "report.html"))
	if err != nil || summary.Damaged != 1 || !strings.Contains(string(report), "No video from") {
		t.Errorf("got %v and %+v", err, summary)
	}
}
