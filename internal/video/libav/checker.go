package libav

import (
	"fmt"
	"math"
	"runtime"
	"time"
)

// A checker tells where a file is damaged. A decoder on several threads says so
// only in FFmpeg's log, which names neither the frame nor the file. So when an
// error has been logged, the checker decodes the file on one thread to just past
// that place. For a sound file it never starts.
type checker struct {
	timeline
	file    *File
	decoder *decoder // nil until it is needed
	logged  int64    // unwatchedErrors at the last look
	until   int      // the last frame that a logged error can be about
	done    bool
}

func newChecker(f *File, report func(Fault)) *checker {
	return &checker{timeline: newTimeline(f.FPS, report), file: f, logged: unwatchedErrors()}
}

// suspects reports whether there may be a fault near the frame just decoded.
func (c *checker) suspects(frame int, failed bool) bool {
	if logged := unwatchedErrors(); failed || logged != c.logged {
		// Each of a decoder's threads works one frame further ahead.
		c.logged, c.until = logged, frame+lookAhead+runtime.NumCPU()
	}
	return frame <= c.until
}

// checkFrame reports the faults up to a frame, whose decoder may have failed on the way.
func (c *checker) checkFrame(frame int, failed bool) error {
	if !c.suspects(frame, failed) {
		return nil
	}
	return c.decodeTo(frame)
}

// checkEnd reports the remaining faults, once a decoder has given its last frame.
func (c *checker) checkEnd(end *clock, failed, cut bool) error {
	if c.done {
		return nil
	}
	c.done = true
	if c.suspects(end.frames, failed) {
		if err := c.decodeTo(math.MaxInt); err != nil {
			return err
		}
	}
	last := Fault{Frame: end.frames + 1, Time: end.now + end.period}
	if missed := c.clock.frames - end.frames; missed > 0 {
		last.Cause = fmt.Sprintf("the decoder passed over %d frames", missed)
		c.report(last)
	}
	if cut || c.decoder != nil && c.decoder.cut || c.file.header.isCutAVI() {
		last.Cause = causeCut
		c.report(last)
	}
	return nil
}

func (c *checker) decodeTo(frame int) (err error) {
	if c.decoder == nil {
		if c.decoder, err = c.file.openDecoder(1); err != nil {
			return err
		}
	}
	for ok := true; ok && c.clock.frames < frame; {
		var stamp time.Duration
		if stamp, ok = c.decoder.next(); ok {
			c.add(c.decoder, stamp)
		}
		c.reportFaults(c.decoder)
	}
	return nil
}
