package frames

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/internal/video/cv"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

// A videoFile is what is known of a video before it is read.
type videoFile struct {
	*libav.File
	path string
	// absolute is for FFmpeg, which in a relative path would take what precedes
	// a colon for a protocol.
	absolute string
}

func describeVideo(path string, options Options) (file videoFile, err error) {
	file.path = path
	if file.absolute, err = filepath.Abs(path); err == nil {
		file.File, err = libav.Describe(file.absolute, libav.FileOptions{Track: options.Track, FPS: options.FPS, CheckSize: checkSize})
	}
	return file, err
}

// A video numbers a track's frames and turns them upright.
type video struct {
	ctx     context.Context
	file    videoFile
	options Options
	upright upright
	track   *libav.Track // nil until a frame is asked for
	capture *cv.Capture  // nil unless OpenCV decodes
	number  int
}

func newVideo(ctx context.Context, file videoFile, options Options) (reader, error) {
	turned, err := newUpright(file.Width, file.Height, file.Orientation)
	return &video{ctx: ctx, file: file, options: options, upright: turned}, err
}

// chooseDecoder starts OpenCV, or libavcodec on a file that OpenCV would read
// wrongly. The one chosen gives every frame.
func (v *video) chooseDecoder() (err error) {
	report := func(fault libav.Fault) { v.options.OnDamage(Damage(fault)) }
	if v.file.SuitsOpenCV(v.ctx, v.options.Span.endsBefore) && cv.OpensFiles() {
		v.capture, err = cv.OpenCapture(v.file.absolute)
		if err == nil && v.capture.Width == v.file.Width && v.capture.Height == v.file.Height {
			v.track = v.file.ReadWithOpenCV(v.capture, report)
			return nil
		}
		v.Close()
	}
	v.track, err = v.file.ReadWithLibav(report)
	return err
}

func (v *video) Info() Info {
	width, height := v.upright.size()
	return Info{Width: width, Height: height, FPS: v.file.FPS, Count: v.file.Count, PixelAspect: v.file.PixelAspect, Tracks: v.file.Tracks}
}

func (v *video) next() (number int, at time.Duration, err error) {
	if v.track == nil {
		if err := v.chooseDecoder(); err != nil {
			return 0, 0, fmt.Errorf("%s: %w", v.file.path, err)
		}
	}
	if at, err = v.track.Next(); err == nil {
		v.number++
	}
	return v.number, at, err
}

func (v *video) load(pix []byte) error {
	if err := v.upright.load(pix, v.track.Retrieve); err != nil {
		return fmt.Errorf("%s: frame %d: %w", v.file.path, v.number, err)
	}
	return nil
}

func (v *video) Close() error {
	if v.track != nil {
		v.track.Close()
	}
	if v.capture != nil {
		v.capture.Close()
	}
	v.track, v.capture = nil, nil
	return nil
}
