package frames

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// pipeOf returns a named pipe that gives data, and ends when end is closed.
func pipeOf(t *testing.T, data []byte, end <-chan struct{}) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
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

// serve answers on loopback until the test ends.
func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func TestPipesAndServedFilesMatchTheFile(t *testing.T) {
	t.Parallel()
	dir := shell(t, sound+"for kind in ts mkv nut; do ff -i sound.mp4 -c copy in.$kind; done; ff -i sound.mp4 -c copy -metadata:s:v rotate=90 in.mp4")
	address := serve(t, http.FileServer(http.Dir(dir)).ServeHTTP)
	for _, name := range []string{"in.ts", "in.mkv", "in.nut", "in.mp4"} {
		path := filepath.Join(dir, name)
		inputs := []string{address + "/" + name, pipeOf(t, mustRead(t, path), nil)}
		if name == "in.mp4" {
			inputs = inputs[:1]
		}
		for _, input := range inputs {
			r := mustOpen(t, Options{OnDamage: func(d Damage) { t.Errorf("%s: %v", name, d) }}, input)
			held, err := HoldOpening(r)
			if err != nil || r.Live() {
				t.Fatalf("%s is live, or %v", input, err)
			}
			want, opening := readAll(t, path, 0).frames, drain(t, held.Opening())
			if got := drain(t, held); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(opening, want[:41]) || held.Info().FPS != 20 {
				t.Errorf("%s as %s: %d frames, %d of them held, at %v a second", name, input, len(got), len(opening), held.Info().FPS)
			}
		}
	}
}

func TestSilentPipeDoesNotHoldUpAStop(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	r, err := OpenRecording(ctx, []string{pipeOf(t, mustRead(t, made(t, "ff "+pattern+"in.nut")), t.Context().Done())}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	time.AfterFunc(300*time.Millisecond, cancel)
	for err == nil {
		err = r.Read(new(Frame))
	}
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// live sends data as a stream of no stated length, and then stays silent.
func live(w http.ResponseWriter, r *http.Request, data []byte) {
	_, _ = w.Write(data) // the client tells
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func TestLiveIsWhatHasNoLength(t *testing.T) {
	t.Parallel()
	dir := shell(t, sound+"ff -i sound.mp4 -c copy in.mkv; ff -i sound.mp4 -c copy -movflags frag_keyframe+empty_moov in.mp4")
	for name, want := range map[string]bool{"in.mkv": false, "in.mp4": true} {
		video := mustRead(t, filepath.Join(dir, name))
		if mustOpen(t, Options{}, serve(t, func(w http.ResponseWriter, r *http.Request) { live(w, r, video) })).Live() != want {
			t.Errorf("%s: live is not %v", name, want)
		}
	}
}

func TestCutPipeIsDamage(t *testing.T) {
	t.Parallel()
	video := mustRead(t, made(t, "ff "+pattern+"-c:v ffv1 in.mkv"))
	if r := readAll(t, pipeOf(t, video[:len(video)/2], nil), 0); len(r.frames) < 20 || len(r.damage) != 1 || !strings.Contains(r.damage[0].Cause, "cut short") {
		t.Errorf("%d frames, and damage %v", len(r.frames), r.damage)
	}
}

func shortenTimeout(t *testing.T) {
	usual := timeout
	timeout = time.Second
	t.Cleanup(func() { timeout = usual })
}

func TestSilentServerIsLeftAndGivenUp(t *testing.T) {
	shortenTimeout(t)
	video := mustRead(t, made(t, "ff "+pattern+"-c:v mjpeg -f mpjpeg in.mjpg"))
	var visits atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if visits.Add(1) > 1 {
			http.NotFound(w, r)
			return
		}
		live(w, r, video)
	})
	var causes []string
	r := mustOpen(t, Options{GiveUpAfter: time.Millisecond, OnDamage: func(d Damage) { causes = append(causes, d.Cause) }}, address)
	if got := drain(t, r); len(got) < 59 || len(causes) != 2 || !strings.Contains(causes[0], "no video came") || !strings.Contains(causes[1], "404") {
		t.Errorf("%d frames, then %q", len(got), causes)
	}
}

// The whole stream arrives at once, but each frame is due only in its turn.
func TestSlowReaderLosesWhatIsOverdueAndCountsIt(t *testing.T) {
	t.Parallel()
	path := made(t, "ff -f lavfi -i testsrc2=size=96x64:rate=20:duration=10 -g 10 in.ts")
	video, want := mustRead(t, path), readAll(t, path, 0).frames
	for name, pause := range map[string]time.Duration{"frames": MaxLag + time.Second/2, "packets": 2*MaxLag + time.Second/2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := mustOpen(t, Options{}, serve(t, func(w http.ResponseWriter, r *http.Request) { live(w, r, video) }))
			time.Sleep(pause)
			var frame Frame
			read := 0
			for ; frame.Number < 190; read++ {
				if err := r.Read(&frame); err != nil {
					t.Fatal(err)
				}
			}
			dropped, _ := r.Losses()
			if dropped < int((pause-MaxLag).Seconds()*20)-3 || dropped+read != frame.Number || !reflect.DeepEqual(frame, want[frame.Number-1]) {
				t.Errorf("%d read and %d dropped up to frame %d, at %v", read, dropped, frame.Number, frame.Time)
			}
		})
	}
}

// A flipbook is a camera whose frames show their own numbers.
type flipbook struct {
	number byte
	pages  chan struct{}
}

func (f *flipbook) Grab() (time.Duration, bool) {
	_, more := <-f.pages
	f.number++
	return 0, more
}

func (f *flipbook) Retrieve(pix []byte) error {
	pix[0] = f.number
	return nil
}

func TestCameraCountsWhatThereIsNoRoomFor(t *testing.T) {
	book := &flipbook{pages: make(chan struct{})}
	c := newCamera(t.Context(), book, func() {}, 1)
	defer c.Close()
	for range 100 {
		book.pages <- struct{}{}
	}
	number, pix := 0, []byte{0}
	for i := range 65 {
		if i == 64 {
			book.pages <- struct{}{}
			close(book.pages)
		}
		_, dropped, err := c.Next()
		if number += 1 + dropped; err != nil || c.Retrieve(pix) != nil || int(pix[0]) != number {
			t.Fatalf("frame %d is counted as %d: %v", pix[0], number, err)
		}
	}
	if number < 100 {
		t.Errorf("the last frame is %d", number)
	}
}

func TestRedact(t *testing.T) {
	for input, want := range map[string]string{
		"gate@north:1.mp4":                      "gate@north:1.mp4",
		"rtsp://cam":                            "rtsp://cam",
		"rtsp://admin:se cr@et@cam:554/live":    "rtsp://cam:554/...",
		"rtsp://cam/user=admin&password=secret": "rtsp://cam/...",
		"http://cam?pwd=secret":                 "http://cam/...",
		"http://cam/video?pwd=sec@ret":          "http://...",
		"rtsp://admin:sec/ret@cam/live":         "rtsp://...",
	} {
		if got := Redact(input); got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
	// None of these gets as far as a connection.
	for _, input := range []string{"rtsp:/admin:secret@127.0.0.1/", "admin:secret@127.0.0.1", "ftp://admin:secret@127.0.0.1/", "rtsp://admin:secret#1@127.0.0.1/"} {
		if _, err := Open(input, Options{}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", input, err)
		}
	}
}
