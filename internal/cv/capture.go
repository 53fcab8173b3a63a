package cv

import (
	"errors"
	"time"

	"gocv.io/x/gocv"
)

// autoRotate is OpenCV's CAP_PROP_ORIENTATION_AUTO, whose default and direction
// differ between versions.
const autoRotate gocv.VideoCaptureProperties = 49

// A Capture decodes a video file's pictures as they are stored.
type Capture struct {
	Width, Height int
	video         *gocv.VideoCapture
}

// OpenCapture opens the file at an absolute path.
func OpenCapture(path string) (*Capture, error) {
	video, err := gocv.VideoCaptureFileWithAPI(path, gocv.VideoCaptureFFmpeg)
	if err == nil {
		video.Set(autoRotate, 0)
		c := &Capture{int(video.Get(gocv.VideoCaptureFrameWidth)), int(video.Get(gocv.VideoCaptureFrameHeight)), video}
		if c.Width > 0 && c.Height > 0 {
			return c, nil
		}
	}
	video.Close()
	return nil, errors.New("no frame can be decoded")
}

// Grab decodes the next frame, and returns OpenCV's time for it.
func (c *Capture) Grab() (seen time.Duration, ok bool) {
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
