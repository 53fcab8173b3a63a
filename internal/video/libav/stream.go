package libav

// #include <libavcodec/avcodec.h>
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// StreamOptions adjust OpenStream.
type StreamOptions struct {
	// Width and Height, if not 0, are the size to which pictures are brought.
	Width, Height int
	// Track picks a video track, from 1; 0 is the first.
	Track int
	// FPS serves if the stream states no rate.
	FPS float64
	// Timeout is how long a server may send nothing, or nothing that can be
	// decoded. It is 0 for a pipe, which is waited for and is never live.
	Timeout time.Duration
	// MaxLag is how far the reader of a live stream may fall behind it.
	MaxLag time.Duration
	// History is shared by the connections to one source.
	History *History
	// Route gives the address to open in place of each one that the stream leads to.
	Route  func(address string) string
	Report func(Fault)
}

// keyFrameTimeouts is how many times Timeout a key frame is waited for. Cameras
// that save bandwidth send one only every half minute or so.
const keyFrameTimeouts = 6

// A Stream decodes video that can be read only once, as it arrives.
type Stream struct {
	Width, Height int
	Orientation   Orientation
	// FPS is the rate that the stream claims, which may well be wrong.
	FPS float64
	// Count estimates the number of frames; 0 is unknown.
	Count int
	// PixelAspect and Tracks are as in File.
	PixelAspect float64
	Tracks      int
	// Live says that the sender does not wait: it is a server's stream with no length.
	Live bool

	timeline
	*connection
	ctx     context.Context
	options StreamOptions
	decoder *decoder
	err     error // why nothing more is waited for

	began, arrived, ticked time.Time
	due                    time.Time     // when the last packet would be shown, playing as they come
	dueStamp               time.Duration // and its stamp
	late                   bool          // the current frame is to be dropped
	keyless                bool          // packets are dropped up to a key frame
	pictureless            time.Time     // since when packets have come and given no picture
	dropped                int
}

// OpenStream opens what FFmpeg calls name. Any wait ends with ctx.
func OpenStream(ctx context.Context, name string, options StreamOptions) (*Stream, error) {
	s := &Stream{connection: connect(name, options.Track, options.Route), ctx: ctx, options: options, began: time.Now()}
	err, _ := await(s, s.opened)
	if err = cmp.Or(s.err, err); err == nil {
		stored := s.demuxer.stream.codecpar
		s.Width, s.Height = cmp.Or(options.Width, int(stored.width)), cmp.Or(options.Height, int(stored.height))
		s.Live = options.Timeout > 0 && !s.finite
		s.demuxer.damagedStart = s.demuxer.damagedStart && !s.Live // it is joined in the middle
		s.decoder, err = newDecoder(s.demuxer, s.Width, s.Height)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.decoder.pull, s.keyless = s.pull, s.Live
	s.Orientation, s.FPS = s.demuxer.orientation(), cmp.Or(s.demuxer.statedRate(), options.FPS)
	s.Count = s.demuxer.count(s.FPS)
	s.PixelAspect, s.Tracks = s.demuxer.pixelAspect(nil), s.demuxer.tracks
	s.timeline = newTimeline(s.FPS, options.Report)
	return s, nil
}

// await receives from a channel, unless s.err comes to say why not.
func await[T any](s *Stream, from <-chan T) (value T, ok bool) {
	var silence <-chan time.Time
	if s.options.Timeout > 0 {
		silence = time.After(s.options.Timeout)
	}
	select {
	case value, ok = <-from:
	case <-s.ctx.Done():
		s.err = context.Cause(s.ctx)
	case <-silence:
		s.err = fmt.Errorf("no video came for %v", s.options.Timeout)
	}
	return value, ok
}

// pull gets the decoder its next packet. Dropping frames after decoding them
// may not be enough to catch up; then packets go too, up to a timely key frame.
func (s *Stream) pull() (ok, sound bool) {
	for s.err == nil {
		waited := len(s.arrivals) == 0
		next, more := await(s, s.arrivals)
		if !more {
			return false, s.err == nil && s.endedOK
		}
		s.take(next)
		if !s.Live {
			return true, next.sound
		}
		if s.err = s.checkPictures(); s.err != nil {
			break
		}
		lag := s.lag(next.at, waited)
		s.late = lag > s.options.MaxLag
		timelyKey := s.demuxer.packet.flags&C.AV_PKT_FLAG_KEY != 0 && !s.options.History.isReplay(s.demuxer) && !s.late
		if s.keyless && timelyKey {
			s.pictureless = time.Now()
		}
		if s.keyless = (s.keyless || lag > 2*s.options.MaxLag) && !timelyKey; !s.keyless {
			return true, next.sound
		}
		s.dropped += min(s.clock.frames, 1) // those before the first key frame never were frames
	}
	return false, false
}

// checkPictures gives up on a live stream whose packets make no picture.
func (s *Stream) checkPictures() error {
	if s.pictureless.IsZero() {
		s.pictureless = time.Now()
	}
	limit := s.options.Timeout
	if s.keyless {
		limit *= keyFrameTimeouts
	}
	if time.Since(s.pictureless) > limit {
		return fmt.Errorf("nothing that came for %v could be decoded", limit)
	}
	return nil
}

// lag tells how long ago the current packet was due. One that came early, in a
// burst, is due only when its turn comes.
func (s *Stream) lag(arrived time.Time, waited bool) time.Duration {
	stamp := s.demuxer.stamp(s.demuxer.packet.dts)
	if stamp != noStamp && s.dueStamp != noStamp {
		s.due = s.due.Add(min(max(stamp-s.dueStamp, 0), s.options.MaxLag))
	}
	if waited || s.due.Before(arrived) {
		s.due = arrived
	}
	s.arrived, s.dueStamp = arrived, stamp
	return time.Since(s.due)
}

var errHungUp = errors.New("the server ended the stream")

// Next moves to the next frame, and returns its time from the first and the
// number of frames dropped on the way. Only a stream that is not live ends in io.EOF.
func (s *Stream) Next() (at time.Duration, dropped int, err error) {
	for s.decode() {
		if !s.late {
			dropped, s.dropped = s.dropped, 0
			return s.clock.now, dropped, nil
		}
		s.dropped++
	}
	if s.Live || s.ctx.Err() != nil {
		return 0, s.dropped, cmp.Or(s.err, context.Cause(s.ctx), errHungUp)
	}
	if s.decoder.cut {
		s.reportOnce(Fault{s.clock.frames + 1, noStamp, causeCut})
	}
	return 0, 0, io.EOF
}

func (s *Stream) decode() bool {
	s.pictureless = time.Time{}
	stamp, ok := s.decoder.next()
	if ok && s.Live && !s.demuxer.timed {
		stamp = s.arrived.Sub(s.began)
	}
	if ok && s.Live && stamp != noStamp && s.clock.stamp != noStamp && stamp-s.clock.stamp > s.options.Timeout+time.Since(s.ticked) {
		s.clock.stamp = noStamp // the camera's clock has been set
	}
	if ok {
		s.add(s.decoder, stamp)
		s.ticked = time.Now()
	}
	s.reportFaults(s.decoder)
	return ok
}

// Retrieve converts the current frame to BGR, at the Stream's size.
func (s *Stream) Retrieve(pix []byte) error { return s.decoder.retrieve(pix) }

// Close ends the connection, without waiting.
func (s *Stream) Close() {
	s.decoder.close()
	s.close()
}
