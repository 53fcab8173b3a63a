package frames

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"gocv.io/x/gocv"

	"github.com/bgsplit/bgsplit/internal/cv"
	"github.com/bgsplit/bgsplit/internal/libav"
)

// autoRotate is OpenCV's CAP_PROP_ORIENTATION_AUTO. Its default and its
// direction differ between versions, so frames are turned here.
const autoRotate gocv.VideoCaptureProperties = 49

// A video takes its pixels from OpenCV, and all else from the track.
type video struct {
	path    string
	info    Info
	track   *libav.Track
	capture *gocv.VideoCapture
	stored  gocv.Mat // a frame before it is transposed
	number  int
	time    time.Duration
	held    bool // the frame last grabbed is yet to be handed out
}

func openVideo(path string, options Options) (Source, error) {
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
	v := &video{path: path, track: track, stored: gocv.NewMat()}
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
	if v.capture, err = gocv.VideoCaptureFileWithAPI(path, gocv.VideoCaptureFFmpeg); err != nil {
		return errors.New("OpenCV cannot decode this video")
	}
	v.capture.Set(autoRotate, 0)
	width, height := int(v.capture.Get(gocv.VideoCaptureFrameWidth)), int(v.capture.Get(gocv.VideoCaptureFrameHeight))
	if width <= 0 || height <= 0 {
		return io.EOF
	}
	v.track.Follow(width, height)
	if v.track.Orientation.Transpose {
		width, height = height, width
	}
	v.info = Info{Width: width, Height: height, FPS: v.track.FPS, Count: v.track.Count}
	err = cmp.Or(checkSize(width, height), v.Skip())
	v.held = true
	return err
}

func (v *video) Info() Info { return v.info }

// grab decodes a frame. gocv drops the outcome, which the position shows.
func (v *video) grab() (seen time.Duration, ok bool) {
	before := v.capture.Get(gocv.VideoCapturePosFrames)
	ok = v.capture.Grab(1) == nil && v.capture.Get(gocv.VideoCapturePosFrames) != before
	return time.Duration(v.capture.Get(gocv.VideoCapturePosMsec) * float64(time.Millisecond)), ok
}

func (v *video) Skip() (err error) {
	if v.held {
		v.held = false
		return nil
	}
	if v.time, err = v.track.Next(v.grab); err == nil {
		v.number++
	}
	return err
}

func (v *video) Read(dst *Frame) error {
	if err := v.Skip(); err != nil {
		return err
	}
	dst.reset(v.info, v.number, v.time)
	if err := cv.WithBGR(dst.Pix, dst.Width, dst.Height, v.retrieveUpright); err != nil {
		return fmt.Errorf("%s: frame %d: %w", v.path, v.number, err)
	}
	return nil
}

func (v *video) retrieveUpright(dst *gocv.Mat) error {
	turn, first := v.track.Orientation, dst
	if turn.Transpose {
		first = &v.stored
	}
	if !v.capture.Retrieve(first) {
		return errors.New("OpenCV cannot convert it")
	}
	if turn.Transpose {
		if err := gocv.Transpose(v.stored, dst); err != nil {
			return err
		}
	}
	switch {
	case turn.FlipX && turn.FlipY:
		return gocv.Flip(*dst, dst, -1)
	case turn.FlipX:
		return gocv.Flip(*dst, dst, 1)
	case turn.FlipY:
		return gocv.Flip(*dst, dst, 0)
	}
	return nil
}

func (v *video) Close() error {
	v.track.Close()
	if v.capture != nil {
		v.capture.Close()
	}
	return v.stored.Close()
}
