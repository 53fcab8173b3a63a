package frames

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"github.com/bgsplit/bgsplit/internal/video/libav"
	"github.com/bgsplit/bgsplit/internal/video/relay"
)

// The wait before each try to connect doubles from the first to the longest.
const firstWait, longestWait = 250 * time.Millisecond, 4 * time.Second

// An Outage is a time in which a live source gave no picture, by this machine's clock.
type Outage struct {
	// Start is when the last frame came, or else when the source was opened.
	Start time.Time `json:"start"`
	// End is zero while the outage lasts.
	End time.Time `json:"end,omitzero"`
	// Cause is the latest failure.
	Cause string `json:"cause"`
}

// An outage is one that a stream is trying to end.
type outage struct {
	Outage
	wait time.Duration // before the next try
}

var errGaveUp = errors.New("gave up")

// mayComeUp reports whether a first connection's failure may pass by itself.
func (s *stream) mayComeUp(err error) bool {
	_, remote, _ := ffmpegName(s.input)
	lasting := []error{libav.ErrDenied, relay.ErrUntrusted, errTooLarge, syscall.EINVAL}
	return (remote || isCamera(s.input)) && !slices.ContainsFunc(lasting, func(kind error) bool { return errors.Is(err, kind) })
}

// lose begins an outage.
func (s *stream) lose(what string, cause error) {
	s.Close()
	s.outage = &outage{Outage{Start: s.arrived, Cause: cause.Error()}, firstWait}
	s.options.OnDamage(Damage{s.number, s.time, fmt.Sprintf("%s: %v", what, cause)})
}

// retry connects until a frame comes. It tries at least once before it gives up.
func (s *stream) retry() error {
	for o, limit := s.outage, s.options.GiveUpAfter; ; o.wait = min(2*o.wait, longestWait) {
		if err := s.announceOutage(); err != nil {
			return err
		}
		select {
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		case <-time.After(o.wait):
		}
		err := s.start()
		switch {
		case err == nil:
			o.End = s.arrived
			_ = s.announceOutage() // there is no wait left to end
			s.outage = nil
			return nil
		case s.ctx.Err() != nil:
			return context.Cause(s.ctx)
		case s.began.IsZero() && !s.mayComeUp(err):
			return err
		case limit != 0 && time.Since(o.Start) >= limit:
			return fmt.Errorf("%w after %v: %w", errGaveUp, limit, err)
		}
		o.Cause = err.Error()
	}
}

func (s *stream) announceOutage() error {
	if s.options.Live.OnOutage == nil {
		return nil
	}
	return s.options.Live.OnOutage(s.outage.Outage)
}

// reconnect moves to the first frame after an outage, whose time allows for the gap.
func (s *stream) reconnect() error {
	last := s.time
	err := s.retry()
	if errors.Is(err, errGaveUp) {
		s.options.OnDamage(Damage{s.number, s.time, err.Error()})
		return io.EOF
	} else if err != nil {
		return err
	}
	s.time = max(time.Since(s.began), last+period(s.info.FPS))
	s.base = s.time
	s.reconnections.Add(1)
	return nil
}
