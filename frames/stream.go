package frames

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/bgsplit/bgsplit/internal/libav"
)

// MaxLag is how far reading may fall behind a live source before frames are dropped.
const MaxLag = 2 * time.Second

// The wait before each try to reconnect doubles from the first to the longest.
const firstWait, longestWait = 250 * time.Millisecond, 4 * time.Second

// patience is how long a server may stay silent before it counts as gone.
var patience = 10 * time.Second

// IsStream reports whether an input can be read only once: it is "-" for the
// standard input, a named pipe, an address, or a camera ("camera:0", "/dev/video0").
func IsStream(input string) bool {
	if input == "-" || address.MatchString(input) {
		return true
	}
	if info, err := os.Stat(input); err == nil {
		return info.Mode()&fs.ModeNamedPipe != 0 || isCamera(input)
	}
	return isCamera(input)
}

// A feed is one connection to a stream.
type feed interface {
	// Next moves to the next frame, and gives its time from the feed's first.
	Next() (at time.Duration, dropped int, err error)
	Retrieve(pix []byte) error
	Close()
}

// A stream numbers the frames of one feed after another.
type stream struct {
	ctx     context.Context
	input   string
	options Options
	connect func() (feed, error) // the first call sets info, upright and live
	feed    feed
	info    Info
	upright upright
	live    bool
	held    bool // the feed's frame is yet to be handed out

	number        int
	began         time.Time
	base, time    time.Duration // of the feed's first frame, and of the current one
	dropped, cuts atomic.Int64
	early         []Damage // held back until there is a first frame
}

func openStream(ctx context.Context, input string, options Options) (_ reader, err error) {
	s := &stream{ctx: ctx, input: input, options: options}
	if s.connect = s.connectFFmpeg; isCamera(input) {
		s.connect = s.connectCamera
	}
	if err = s.start(); errors.Is(err, io.EOF) {
		err = errors.New("no frame can be decoded; note that an MP4 cannot be streamed if its index comes last")
	}
	if err != nil {
		return nil, err
	}
	for _, damage := range s.early {
		options.OnDamage(damage)
	}
	s.began, s.held = time.Now(), true
	return s, nil
}

// start connects and moves to the first frame.
func (s *stream) start() (err error) {
	if s.feed, err = s.connect(); err == nil {
		err = s.advance()
	}
	if err != nil {
		s.Close()
	}
	return err
}

func (s *stream) connectFFmpeg() (feed, error) {
	name, remote, err := ffmpegName(s.input)
	if err != nil {
		return nil, err
	}
	options := libav.StreamOptions{Width: s.upright.width, Height: s.upright.height, FPS: s.options.FPS, MaxLag: MaxLag}
	options.Report = func(fault libav.Fault) {
		if damage := (Damage{s.number + 1, s.base + fault.Time, fault.Cause}); s.number == 0 {
			s.early = append(s.early, damage)
		} else {
			s.options.OnDamage(damage)
		}
	}
	options.Track = s.options.Track
	if remote {
		options.Patience = patience
	}
	opened, err := libav.OpenStream(s.ctx, name, options)
	if remote && errors.Is(err, syscall.EIO) { // all that FFmpeg says of either
		return nil, errors.New("cannot connect: the host may be unknown, or its certificate not trusted")
	} else if err != nil {
		return nil, err
	}
	if s.number == 0 {
		s.live, s.info = opened.Live, Info{FPS: opened.FPS, Count: opened.Count, PixelAspect: opened.PixelAspect, Tracks: opened.Tracks}
		if s.upright, err = newUpright(opened.Width, opened.Height, opened.Orientation); err != nil {
			opened.Close()
			return nil, err
		}
	}
	return opened, nil
}

var schemes = []string{"rtsp://", "rtsps://", "http://", "https://"}

// ffmpegName spells an input for FFmpeg. Its errors do not quote an address.
func ffmpegName(input string) (name string, remote bool, err error) {
	scheme := strings.ToLower(address.FindString(input))
	switch {
	case input == "-":
		return "pipe:0", false, nil
	case scheme == "":
		name, err = filepath.Abs(input)
		return name, false, err
	case !slices.Contains(schemes, scheme):
		return "", false, fmt.Errorf("an address must begin with one of %s", strings.Join(schemes, " "))
	}
	if parsed, err := url.Parse(input); err != nil || parsed.Hostname() == "" || parsed.Fragment != "" {
		return "", false, errors.New("the address is malformed; in a password, write signs such as / ? # % as %2F %3F %23 %25")
	}
	return scheme + input[len(scheme):], true, nil
}

func (s *stream) Info() Info {
	info := s.info
	info.Width, info.Height = s.upright.size()
	return info
}

func (s *stream) advance() error {
	at, dropped, err := s.feed.Next()
	s.number += dropped
	if s.dropped.Add(int64(dropped)); err == nil {
		s.number, s.time = s.number+1, s.base+at
	}
	return err
}

func (s *stream) next() (number int, at time.Duration, err error) {
	if s.held {
		s.held = false
	} else if err = s.advance(); err != nil && s.live && s.ctx.Err() == nil {
		err = s.reconnect(err)
	}
	return s.number, s.time, err
}

// reconnect tries until a frame comes, whose time then allows for the gap.
func (s *stream) reconnect(cause error) error {
	s.Close()
	s.options.OnDamage(Damage{s.number, s.time, fmt.Sprintf("the connection was lost: %v", cause)})
	lost, last := time.Now(), s.time
	for wait := firstWait; s.options.GiveUpAfter == 0 || time.Since(lost) < s.options.GiveUpAfter; wait = min(2*wait, longestWait) {
		select {
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		case <-time.After(wait):
		}
		if cause = s.start(); cause == nil {
			s.time = max(time.Since(s.began), last+period(s.info.FPS))
			s.base = s.time
			s.cuts.Add(1)
			return nil
		}
	}
	s.options.OnDamage(Damage{s.number, s.time, fmt.Sprintf("gave up after %v: %v", s.options.GiveUpAfter, cause)})
	return io.EOF
}

func (s *stream) load(pix []byte) error {
	if err := s.upright.load(pix, s.feed.Retrieve); err != nil {
		return fmt.Errorf("%s: frame %d: %w", Redact(s.input), s.number, err)
	}
	return nil
}

func (s *stream) Close() error {
	if s.feed != nil {
		s.feed.Close()
		s.feed = nil
	}
	return nil
}

// Live reports whether the input goes on whether or not it is read: it is a
// camera, or an address whose video has no length. Such a source is reconnected
// when it is lost, and frames are dropped if reading falls MaxLag behind.
func (r *Recording) Live() bool { return r.stream != nil && r.stream.live }

// Losses counts, for a live input, the frames dropped and the connections made
// again. Any goroutine may call it.
func (r *Recording) Losses() (dropped, reconnections int) {
	if r.stream == nil {
		return 0, 0
	}
	return int(r.stream.dropped.Load()), int(r.stream.cuts.Load())
}

// LiveOptions say how a stream is connected to.
type LiveOptions struct{}
