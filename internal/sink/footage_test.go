package sink

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

// With no room for raw frames, as at 8K, all are encoded in case. A clip is still
// exact, and what no clip needs still goes.
func TestFootageWithoutRoom(t *testing.T) {
	const period = time.Second / 10
	f := &footage{dir: t.TempDir(), video: libav.Video{Width: 16, Height: 16, FPS: 10}}
	err := f.open()
	f.room = 0
	for i := range 200 {
		at := time.Duration(i) * period
		f.add(slices.Concat(bytes.Repeat([]byte{byte(16 + i)}, 256), bytes.Repeat([]byte{128}, 128)), at)
		err = errors.Join(err, f.advance(at-20*period, false))
	}
	path := filepath.Join(t.TempDir(), "clip.mp4")
	if err := errors.Join(err, f.seal(), f.write(path, 180*period, 195*period), f.close()); err != nil {
		t.Fatal(err)
	}
	if kept, _ := os.ReadDir(f.dir); len(kept) > 2 {
		t.Errorf("still kept: %v", kept)
	}
	clip, err := frames.Open(path, frames.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer clip.Close()
	var all []frames.Frame
	for frame := (frames.Frame{}); clip.Read(&frame) == nil; frame.Pix = nil {
		all = append(all, frame)
	}
	if len(all) != 16 || math.Abs(float64(all[0].Pix[0])*219/255-180) > 3 || all[15].Time != 15*period {
		t.Errorf("%d frames, the first of brightness %d", len(all), all[0].Pix[0])
	}
}
