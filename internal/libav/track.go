// Package libav asks FFmpeg what OpenCV does not tell about a video file: each
// frame's true time, and where data is damaged or missing. It also writes video,
// whose errors OpenCV does not tell either.
//
// A Track follows OpenCV through the file, and while all is well only skims the
// packets. OpenCV cannot be trusted past a fault: it stops in silence, and turns
// a change of size or format into garbage or a crash. So at the first doubt the
// Track decodes the file itself, up to that frame and onward.
package libav

import (
	"cmp"
	"errors"
	"io"
	"time"
)

// A Fault is a place at which the file could not be read properly.
type Fault struct {
	Frame int // the frame, counted from 1, at or near the place
	Time  time.Duration
	Cause string
}

// A Capture is OpenCV's reader of the same file.
type Capture interface {
	// Grab decodes the next frame, and returns its time or 0.
	Grab() (seen time.Duration, ok bool)
	// Retrieve converts that frame to BGR.
	Retrieve(pix []byte) error
}

// A Track is the video stream of one file.
type Track struct {
	// Width and Height are those of the stored pictures.
	Width, Height int
	Orientation   Orientation
	FPS           float64
	// Count estimates the number of frames; 0 is unknown.
	Count int

	timeline
	path       string
	header     header
	capture    Capture
	skimmer    *skimmer
	decoder    *decoder      // nil until there is a doubt
	seen       time.Duration // the capture's time for the last frame
	complaints int64
}

// Open reads the header of the file at an absolute path. The rate defaultFPS
// serves if the file has none. Next passes each fault to report.
func Open(path string, defaultFPS float64, report func(Fault)) (*Track, error) {
	captureLog()
	h, err := readHeader(path)
	if err != nil {
		return nil, err
	}
	d, err := openDemuxer(path)
	if errors.Is(err, errNotVideo) && h.isMP4() {
		return nil, errors.New("the MP4 index (moov) is missing or damaged, as when a recording is not closed")
	} else if err != nil {
		return nil, err
	}
	t := &Track{
		Width: int(d.stream.codecpar.width), Height: int(d.stream.codecpar.height), Orientation: d.orientation(),
		path: path, header: h, skimmer: newSkimmer(d),
	}
	t.FPS = cmp.Or(t.skimmer.rate(), defaultFPS)
	t.Count = d.count(t.FPS)
	t.timeline = newTimeline(t.FPS, report)
	return t, nil
}

// Follow starts on a capture that has just been opened, and that expects
// pictures of the given size.
func (t *Track) Follow(capture Capture, width, height int) {
	captureLog()
	t.capture, t.Width, t.Height, t.complaints = capture, width, height, complaints()
	t.skimmer.expect(width, height)
}

// Next moves to the next frame and returns its time from the first, or io.EOF.
func (t *Track) Next() (time.Duration, error) {
	stamp, ok, err := t.advance()
	if ok {
		t.clock.tick(stamp)
	}
	t.reportFaults(t.decoder)
	if ok || err != nil {
		return t.clock.now, err
	}
	if t.header.isCutAVI() || t.decoder != nil && t.decoder.cut {
		t.reportOnce(Fault{t.clock.frames + 1, noStamp, causeCut})
	}
	return 0, io.EOF
}

func (t *Track) advance() (stamp time.Duration, ok bool, err error) {
	if t.decoder == nil {
		if stamp, ok = t.skimmer.next(); !t.skimmer.doubted && t.captureAgrees(stamp, ok) {
			return stamp, ok, nil
		}
		if err := t.takeOver(); err != nil {
			return 0, false, err
		}
	}
	stamp, ok = t.decoder.next()
	return stamp, ok, nil
}

// captureAgrees moves the capture on, and reports whether it finds without
// complaint what the packets promise: a frame that much later, or the end.
func (t *Track) captureAgrees(stamp time.Duration, more bool) bool {
	seen, got := t.capture.Grab()
	bothTimed := more && stamp != noStamp && t.clock.stamp != noStamp && seen != 0 && t.seen != 0
	drifted := bothTimed && (stamp-t.clock.stamp-(seen-t.seen)).Abs() > t.clock.period*3/4
	t.seen = seen
	return got == more && !drifted && complaints() == t.complaints
}

// takeOver brings a decoder to the frame that the capture had reached.
func (t *Track) takeOver() error {
	source, err := openDemuxer(t.path)
	if err != nil {
		return err
	}
	if t.decoder, err = newDecoder(source, t.Width, t.Height); err != nil {
		source.close()
		return err
	}
	for range t.clock.frames {
		t.decoder.next()
		t.reportFaults(t.decoder)
	}
	return nil
}

// Retrieve converts the current frame to BGR, at the Track's size.
func (t *Track) Retrieve(pix []byte) error {
	if t.decoder != nil {
		return t.decoder.retrieve(pix)
	}
	return t.capture.Retrieve(pix)
}

// Close releases the file, but not the capture.
func (t *Track) Close() {
	t.skimmer.close()
	if t.decoder != nil {
		t.decoder.close()
		t.decoder.demuxer.close()
	}
}
