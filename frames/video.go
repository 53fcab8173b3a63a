package frames

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/internal/cv"
	"github.com/bgsplit/bgsplit/internal/libav"
)

// A video numbers a track's frames and turns them upright.
type video struct {
	path    string
	info    Info
	track   *libav.Track
	capture *cv.Capture
	upright upright
	number  int
	time    time.Duration
	held    bool // the frame last grabbed is yet to be handed out
}

func openVideo(path string, options Options) (reader, error) {
	// In a relative path FFmpeg would take what precedes a colon for a protocol.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	var cause string
	track, err := libav.Open(absolute, options.FPS, func(fault libav.Fault) {
		cause = fault.Cause
		options.OnDamage(Damage(fault))
	})
	if err != nil {
		return nil, err
	}
	v := &video{path: path, track: track}
	if err = v.start(absolute); errors.Is(err, io.EOF) {
		err = fmt.Errorf("no frame can be decoded: %s", cmp.Or(cause, "the video is empty"))
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// start opens the capture and grabs the first frame, to be sure there is one.
func (v *video) start(path string) (err error) {
	if err := checkSize(v.track.Width, v.track.Height); err != nil {
		return err
	}
	done := libav.MapLargeBlocks()
	v.capture, err = cv.OpenCapture(path)
	if done(); err != nil {
		return err
	}
	if v.upright, err = newUpright(v.capture.Width, v.capture.Height, v.track.Orientation); err != nil {
		return err
	}
	v.track.Follow(v.capture, v.capture.Width, v.capture.Height)
	width, height := v.upright.size()
	v.info = Info{Width: width, Height: height, FPS: v.track.FPS, Count: v.track.Count}
	_, _, err = v.next()
	v.held = true
	return err
}

func (v *video) Info() Info { return v.info }

func (v *video) next() (number int, at time.Duration, err error) {
	if v.held {
		v.held = false
	} else if v.time, err = v.track.Next(); err == nil {
		v.number++
	}
	return v.number, v.time, err
}

func (v *video) load(pix []byte) error {
	if err := v.upright.load(pix, v.track.Retrieve); err != nil {
		return fmt.Errorf("%s: frame %d: %w", v.path, v.number, err)
	}
	return nil
}

func (v *video) Close() error {
	v.track.Close()
	if v.capture != nil {
		v.capture.Close()
	}
	return nil
}
