package frames

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestUndecodablePicturesAreAnOutage(t *testing.T) {
	shortenTimeout(t)
	video := mustRead(t, made(t, "ff "+pattern+"-c:v mjpeg -f mpjpeg in.mjpg"))
	var visits atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if visits.Add(1) == 1 {
			_, _ = w.Write(video) // the client tells
		}
		for i := 0; i < 400 && r.Context().Err() == nil; i++ {
			fmt.Fprint(w, "Content-type: image/jpeg\r\nContent-length: 8\r\n\r\n\xff\xd8junk\xff\xd9\r\n--ffmpeg\r\n")
			w.(http.Flusher).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	})
	var causes []string
	r := mustOpen(t, Options{GiveUpAfter: time.Second, OnDamage: func(d Damage) { causes = append(causes, d.Cause) }}, address)
	got := drain(t, r)
	if all := strings.Join(causes, "; "); len(got) != 60 || visits.Load() != 2 || !strings.Contains(all, "could be decoded; gave up after 1s") {
		t.Errorf("%d frames in %d visits, and %s", len(got), visits.Load(), all)
	}
}

func TestOnlyWhatMayComeUpIsWaitedFor(t *testing.T) {
	t.Parallel()
	video := mustRead(t, made(t, "ff "+pattern+"in.nut"))
	var visits atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/private":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/down" || visits.Add(1) < 3:
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			live(w, r, video)
		}
	})
	var outages []Outage
	options := Options{Live: LiveOptions{Wait: true, OnOutage: func(o Outage) error {
		outages = append(outages, o)
		return nil
	}}}
	for _, input := range []string{address + "/private", address + "/a#b", pipeOf(t, []byte("text"), nil)} {
		if _, err := Open(input, options); err == nil || outages != nil {
			t.Fatalf("%s: got %v after %v", input, err, outages)
		}
	}
	var frame Frame
	if err := mustOpen(t, options, address).Read(&frame); err != nil || frame.Number != 1 || frame.Time != 0 {
		t.Errorf("frame %d at %v: %v", frame.Number, frame.Time, err)
	}
	if len(outages) != 3 || !outages[1].End.IsZero() || !outages[2].End.After(outages[0].Start) {
		t.Errorf("the outages are %v", outages)
	}
	options.GiveUpAfter = time.Millisecond
	if _, err := Open(address+"/down", options); !strings.Contains(fmt.Sprint(err), "gave up after 1ms") {
		t.Errorf("got %v", err)
	}
}

func TestFrozenPlaylistIsNotPlayedAgain(t *testing.T) {
	shortenTimeout(t)
	dir := shell(t, "ff "+pattern+"-g 20 -hls_time 1 -hls_flags omit_endlist in.m3u8")
	var last Damage
	r := mustOpen(t, Options{GiveUpAfter: time.Second, OnDamage: func(d Damage) { last = d }}, serve(t, http.FileServer(http.Dir(dir)).ServeHTTP)+"/in.m3u8")
	count := 0
	for count <= 60 && r.Skip() == nil {
		count++
	}
	if count < 50 || count > 60 || !strings.Contains(last.Cause, "gave up") {
		t.Errorf("%d frames, and then %v", count, last)
	}
}
