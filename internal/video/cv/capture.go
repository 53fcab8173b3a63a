package cv

import (
	"errors"
	"strings"
	"time"

	"gocv.io/x/gocv"
)

// autoRotate is OpenCV's CAP_PROP_ORIENTATION_AUTO, whose default and direction
// differ between versions.
const autoRotate gocv.VideoCaptureProperties = 49

// A Capture decodes a video file's pictures as they are stored, or a camera's.
type Capture struct {
	Width, Height int
	video         *gocv.VideoCapture
	camera        bool
}

// OpensFiles is false for OpenCV 4.12, which crashes on opening a video with any
// side data but a rotation, as all MPEG-2 has.
func OpensFiles() bool { return !strings.HasPrefix(gocv.OpenCVVersion(), "4.12.") }

// OpenCapture opens the file at an absolute path, if OpensFiles.
func OpenCapture(path string) (*Capture, error) {
	video, err := gocv.VideoCaptureFileWithAPI(path, gocv.VideoCaptureFFmpeg)
	if err == nil {
		video.Set(autoRotate, 0)
	}
	return newCapture(&Capture{video: video}, err, "no frame can be decoded")
}

// OpenCamera opens one of the system's cameras, which count from 0.
func OpenCamera(index int) (*Capture, error) {
	video, err := gocv.VideoCaptureDevice(index)
	return newCapture(&Capture{video: video, camera: true}, err, "the camera is missing, busy or not permitted")
}

func newCapture(c *Capture, err error, failure string) (*Capture, error) {
	if err == nil {
		c.Width, c.Height = int(c.video.Get(gocv.VideoCaptureFrameWidth)), int(c.video.Get(gocv.VideoCaptureFrameHeight))
		if c.Width > 0 && c.Height > 0 {
			return c, nil
		}
	}
	c.Close()
	return nil, errors.New(failure)
}

// Grab decodes the next frame, and returns OpenCV's time for it.
func (c *Capture) Grab() (seen time.Duration, ok bool) {
	if c.camera { // which has no position: a failure shows in Retrieve
		return 0, c.video.Grab(1) == nil
	}
	// gocv drops the outcome, but the position shows it.
	before := c.video.Get(gocv.VideoCapturePosFrames)
	ok = c.video.Grab(1) == nil && c.video.Get(gocv.VideoCapturePosFrames) != before
	return time.Duration(c.video.Get(gocv.VideoCapturePosMsec) * float64(time.Millisecond)), ok
}

// Retrieve converts the frame last grabbed to BGR.
func (c *Capture) Retrieve(pix []byte) error {
	return WithBGR(pix, c.Width, c.Height, func(dst *gocv.Mat) error {
		if !c.video.Retrieve(dst) {
			return errors.New("OpenCV cannot convert it")
		}
		return nil
	})
}

// Close releases the file.
func (c *Capture) Close() { c.video.Close() }
