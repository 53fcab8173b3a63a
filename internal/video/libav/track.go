package libav

import (
	"io"
	"time"
)

// A Fault is a place at which the file could not be read properly.
type Fault struct {
	Frame int // the frame, counted from 1, at or near the place
	Time  time.Duration
	Cause string
}

// A Track gives a file's frames, all from one decoder: OpenCV's or libavcodec's.
type Track struct {
	// Retrieve converts the current frame to BGR, at the File's size.
	Retrieve func(pix []byte) error

	timeline
	// decode moves to the next frame and adds it to the timeline.
	decode  func() (ok, failed bool)
	decoder *decoder // nil if OpenCV or the checker decodes
	checker *checker
}

func (f *File) newTrack(report func(Fault)) *Track {
	captureLog()
	// Only the checker reports faults, so that each is reported once.
	return &Track{timeline: newTimeline(f.FPS, func(Fault) {}), checker: newChecker(f, report)}
}

// ReadWithOpenCV starts on a capture that has just been opened, of a file that
// SuitsOpenCV. Next passes each fault to report.
func (f *File) ReadWithOpenCV(capture Capture, report func(Fault)) *Track {
	t, timed := f.newTrack(report), &timedCapture{Capture: capture, stamps: f.stamps, offset: noStamp}
	t.Retrieve = capture.Retrieve
	t.decode = func() (ok, failed bool) {
		stamp, ok, failed := timed.next()
		if ok {
			t.clock.tick(stamp)
		}
		return ok, failed
	}
	return t
}

// ReadWithLibav starts libavcodec on the file. Next passes each fault to report.
func (f *File) ReadWithLibav(report func(Fault)) (*Track, error) {
	if f.damaged {
		return f.readDamaged(report)
	}
	d, err := f.openDecoder(0)
	if err != nil {
		return nil, err
	}
	t := f.newTrack(report)
	t.decoder, t.Retrieve = d, d.retrieve
	t.decode = func() (ok, failed bool) {
		stamp, ok := d.next()
		failed = len(d.faults) > 0 || d.leading.frames > 0 && t.clock.frames == 0
		if d.faults = nil; ok {
			t.add(d, stamp)
		}
		return ok, failed
	}
	return t, nil
}

// readDamaged takes the pictures from the checker. That saves decoding twice,
// and on one thread what is lost is filled in alike on every run.
func (f *File) readDamaged(report func(Fault)) (*Track, error) {
	t := f.newTrack(report)
	if err := t.checker.decodeTo(0); err != nil {
		return nil, err
	}
	t.Retrieve = t.checker.decoder.retrieve
	t.decode = func() (ok, failed bool) {
		_ = t.checker.decodeTo(t.clock.frames + 1) // only opening can fail
		ok, t.clock = t.checker.clock.frames > t.clock.frames, t.checker.clock
		return ok, false
	}
	return t, nil
}

// Next moves to the next frame and returns its time from the start of the
// file, or io.EOF.
func (t *Track) Next() (time.Duration, error) {
	ok, failed := t.decode()
	if ok {
		return t.clock.now, t.checker.checkFrame(t.clock.frames, failed)
	}
	if err := t.checker.checkEnd(&t.clock, failed, t.decoder != nil && t.decoder.cut); err != nil {
		return 0, err
	}
	return 0, io.EOF
}

// Close releases the file, but not a capture.
func (t *Track) Close() {
	for _, d := range []*decoder{t.decoder, t.checker.decoder} {
		if d != nil {
			d.close()
			d.demuxer.close()
		}
	}
}
