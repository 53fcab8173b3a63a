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

	"github.com/bgsplit/bgsplit/internal/video/libav"
	"github.com/bgsplit/bgsplit/internal/video/relay"
)

// MaxLag is how far reading may fall behind a live source before frames are dropped.
const MaxLag = 2 * time.Second

// timeout is how long a server may send no picture before it counts as lost.
var timeout = 10 * time.Second

// LiveOptions say how a stream is connected to.
type LiveOptions struct {
	// TLSFingerprint is the SHA-256 sum, in hexadecimal, of a certificate to
	// trust although it is not valid, as a camera's self-signed one.
	TLSFingerprint string
	// Wait makes Open keep trying a camera or an address that is down. A wrong
	// address, password or certificate is still an error at once.
	Wait bool
	// OnOutage, if set, is called from within Open, Read and Skip: when a live
	// source is lost, after each failed try to connect, and when it is back. An
	// error from it, while the source is still lost, ends that call; the next
	// Read or Skip goes on trying.
	OnOutage func(Outage) error
}

// Validate reports an option that is malformed.
func (o LiveOptions) Validate() error {
	_, err := relay.ParseFingerprint(o.TLSFingerprint)
	return err
}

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

	number                 int
	began                  time.Time
	base, time             time.Duration // of the feed's first frame, and of the current one
	arrived                time.Time     // when the current frame came
	history                libav.History
	outage                 *outage // nil while there is a feed
	dropped, reconnections atomic.Int64
	early                  []Damage // held back until there is a first frame
}

func openStream(ctx context.Context, input string, options Options) (_ reader, err error) {
	s := &stream{ctx: ctx, input: input, options: options, arrived: time.Now()}
	if s.connect = s.connectFFmpeg; isCamera(input) {
		s.connect = s.connectCamera
	}
	if err = s.start(); err != nil && options.Live.Wait && ctx.Err() == nil && s.mayComeUp(err) {
		s.lose("waiting for the source", err)
		err = s.retry()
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
	if errors.Is(err, io.EOF) {
		err = errors.New("no frame can be decoded; note that an MP4 cannot be streamed if its index comes last")
	}
	if err != nil {
		s.Close()
		s.early = nil
	}
	return err
}

// A relayedFeed is a feed with the relay that makes its TLS connections.
type relayedFeed struct {
	feed
	stopRelay context.CancelCauseFunc
}

func (f relayedFeed) Close() {
	f.feed.Close()
	f.stopRelay(nil)
}

func (s *stream) connectFFmpeg() (feed, error) {
	trusted, err := relay.ParseFingerprint(s.options.Live.TLSFingerprint)
	if err != nil {
		return nil, err
	}
	// A failure of the relay ends the feed, or HLS would skip a segment in silence.
	ctx, stop := context.WithCancelCause(s.ctx)
	opened, err := s.openFFmpeg(ctx, relay.New(ctx, trusted, stop).Route)
	if err != nil {
		stop(err)
		return nil, context.Cause(ctx)
	}
	return relayedFeed{opened, stop}, nil
}

func (s *stream) openFFmpeg(ctx context.Context, route func(string) string) (feed, error) {
	name, remote, err := ffmpegName(s.input)
	if err != nil {
		return nil, err
	}
	options := libav.StreamOptions{Width: s.upright.width, Height: s.upright.height, FPS: s.options.FPS, MaxLag: MaxLag, Route: route, History: &s.history}
	options.Report = func(fault libav.Fault) {
		if damage := (Damage{s.number + 1, s.base + fault.Time, fault.Cause}); s.number == 0 {
			s.early = append(s.early, damage)
		} else {
			s.options.OnDamage(damage)
		}
	}
	options.Track = s.options.Track
	if remote {
		options.Timeout = timeout
	}
	opened, err := libav.OpenStream(ctx, name, options)
	if remote && errors.Is(err, syscall.EIO) { // all that FFmpeg says of either
		return nil, errors.New("cannot connect: the host may be unknown, or lead to one whose certificate is not trusted")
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
		s.number, s.time, s.arrived = s.number+1, s.base+at, time.Now()
	}
	return err
}

func (s *stream) next() (number int, at time.Duration, err error) {
	if s.held {
		s.held = false
	} else if s.outage == nil {
		if err = s.advance(); err != nil && s.live && s.ctx.Err() == nil {
			s.lose("the connection was lost", err)
		}
	}
	if s.outage != nil {
		err = s.reconnect()
	}
	return s.number, s.time, err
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
	return int(r.stream.dropped.Load()), int(r.stream.reconnections.Load())
}
