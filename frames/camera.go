package frames

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/internal/video/cv"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

var cameraName = regexp.MustCompile(`^(?:camera:|/dev/video)(\d{1,2})$`)

// cameraIndex follows links, such as those in /dev/v4l/by-id.
func cameraIndex(input string) (index int, ok bool) {
	if info, err := os.Stat(input); err == nil {
		if info.Mode()&fs.ModeCharDevice == 0 {
			return 0, false
		}
		input, _ = filepath.EvalSymlinks(input)
	}
	if match := cameraName.FindStringSubmatch(input); match != nil {
		index, _ = strconv.Atoi(match[1])
		return index, true
	}
	return 0, false
}

func isCamera(input string) bool {
	_, ok := cameraIndex(input)
	return ok || strings.HasPrefix(input, "/dev/v4l/") // such a link is gone while its camera is unplugged
}

func (s *stream) connectCamera() (feed, error) {
	index, ok := cameraIndex(s.input)
	if !ok {
		return nil, errors.New("the camera is unplugged")
	}
	capture, err := cv.OpenCamera(index)
	if err != nil {
		return nil, err
	}
	if s.number == 0 {
		s.live, s.info = true, Info{FPS: s.options.FPS}
		s.upright, err = newUpright(capture.Width, capture.Height, libav.Orientation{})
	} else if capture.Width != s.upright.width || capture.Height != s.upright.height {
		err = fmt.Errorf("the camera now gives %dx%d", capture.Width, capture.Height)
	}
	if err != nil {
		capture.Close()
		return nil, err
	}
	return newCamera(s.ctx, capture, capture.Close, 3*capture.Width*capture.Height), nil
}

// A camera takes each frame as it comes, on a goroutine of its own, since a
// driver would drop frames without counting them.
type camera struct {
	ctx     context.Context
	stop    func()
	queue   chan grabbedFrame
	spare   chan []byte
	current grabbedFrame
	began   time.Time
}

type grabbedFrame struct {
	pix     []byte
	at      time.Time
	dropped int // just before this one
}

func newCamera(ctx context.Context, capture libav.Capture, release func(), size int) *camera {
	const maxQueued = 64
	depth := min(max(heldBytes/size, 2), maxQueued)
	c := &camera{queue: make(chan grabbedFrame, depth), spare: make(chan []byte, depth)}
	for range depth {
		c.spare <- make([]byte, size)
	}
	c.ctx, c.stop = context.WithCancel(ctx)
	go func() {
		defer close(c.queue)
		defer release()
		c.grab(capture)
	}()
	return c
}

func (c *camera) grab(capture libav.Capture) {
	for dropped := 0; c.ctx.Err() == nil; {
		if _, ok := capture.Grab(); !ok {
			return
		}
		select {
		case pix := <-c.spare:
			if capture.Retrieve(pix) != nil {
				return
			}
			c.queue <- grabbedFrame{pix, time.Now(), dropped}
			dropped = 0
		default:
			dropped++
		}
	}
}

func (c *camera) Next() (at time.Duration, dropped int, err error) {
	for ; ; dropped++ {
		if c.current.pix != nil {
			c.spare <- c.current.pix
		}
		select {
		case c.current = <-c.queue:
		case <-c.ctx.Done():
			c.current = grabbedFrame{}
		}
		if dropped += c.current.dropped; c.current.pix == nil {
			return 0, dropped, cmp.Or(context.Cause(c.ctx), errors.New("the camera gives no picture"))
		}
		if c.began.IsZero() {
			c.began = c.current.at
		}
		if time.Since(c.current.at) <= MaxLag {
			return c.current.at.Sub(c.began), dropped, nil
		}
	}
}

func (c *camera) Retrieve(pix []byte) error {
	copy(pix, c.current.pix)
	return nil
}

func (c *camera) Close() { c.stop() }
