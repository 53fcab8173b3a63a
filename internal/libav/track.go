// Package libav asks FFmpeg what OpenCV does not tell about a video file: each
// frame's true time, where data is damaged or missing, and where the pictures
// change size or format. The pixels stay with OpenCV. It also writes
// video, whose errors OpenCV does not tell either.
//
// A Track follows OpenCV through the file. While all is well it only skims the
// packets. At the first doubt (a logged error, a change of layout, a time or an
// end that OpenCV sees elsewhere) it decodes the file for itself, and from then
// on knows. So only an odd file is decoded twice.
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

// A lister yields the stamps of a file's pictures, in the order shown.
type lister interface {
	next() (stamp time.Duration, ok bool)
	patience() int
	close()
}

// A Track follows the video stream of one file.
type Track struct {
	// Width and Height are those of the stored pictures.
	Width, Height int
	Orientation   Orientation
	FPS           float64
	// Count estimates the number of frames; 0 is unknown.
	Count int

	path       string
	header     header
	report     func(Fault)
	lister     lister
	clock      clock
	seen       time.Duration // OpenCV's time for the last frame
	complaints int64
	failures   int
	lastFault  Fault
	ended      bool
}

// Open reads the header of the file at an absolute path. The rate defaultFPS
// serves if the file has none. Next passes each fault to report.
func Open(path string, defaultFPS float64, report func(Fault)) (*Track, error) {
	CaptureLog()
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
	s := newSkimmer(d)
	t := &Track{
		Width: int(d.stream.codecpar.width), Height: int(d.stream.codecpar.height),
		Orientation: d.orientation(), FPS: cmp.Or(s.rate(), defaultFPS),
		path: path, header: h, report: report, lister: s,
	}
	t.Count = d.count(t.FPS)
	t.clock.period = time.Duration(float64(time.Second) / t.FPS)
	return t, nil
}

// Follow starts following an OpenCV capture that has just been opened, and that
// expects pictures of the given size.
func (t *Track) Follow(width, height int) {
	CaptureLog()
	t.Width, t.Height, t.complaints = width, height, complaints()
	if s := t.lister.(*skimmer); s.parser != nil && (int(s.layout.width) != width || int(s.layout.height) != height) {
		s.doubted = true
	}
}

// Next moves to the next frame and returns its time from the first, or io.EOF.
// It calls grab, which makes OpenCV decode a frame and returns OpenCV's time for
// it, as often as it takes. After a nil error that frame is safe to retrieve.
func (t *Track) Next(grab func() (seen time.Duration, ok bool)) (time.Duration, error) {
	if t.ended {
		return 0, io.EOF
	}
	stamp, expected := t.lister.next()
	seen, got := grab()
	insist := func() {
		for ; expected && !got && t.failures < t.lister.patience(); t.failures++ {
			seen, got = grab()
		}
	}
	insist()
	if s, ok := t.lister.(*skimmer); ok && (s.doubted || expected != got || complaints() != t.complaints || t.drifts(stamp, seen)) {
		if err := t.inspect(); err != nil {
			return 0, err
		}
		stamp, expected = t.lister.next()
		insist()
	}
	if t.ended = !expected || !got; t.ended {
		t.reportEnd(expected)
		return 0, io.EOF
	}
	t.seen = seen
	t.clock.tick(stamp)
	t.reportFaults()
	return t.clock.now, nil
}

// drifts reports whether OpenCV and the packets disagree on the step from the
// last frame. OpenCV gives 0 for a time that it does not know.
func (t *Track) drifts(stamp, seen time.Duration) bool {
	if stamp == noStamp || seen == 0 || t.seen == 0 {
		return false
	}
	return (stamp - t.clock.stamp - (seen - t.seen)).Abs() > t.clock.period*3/4
}

// inspect replaces the skimmer with an inspector at the same frame.
func (t *Track) inspect() error {
	d, err := openDemuxer(t.path)
	if err != nil {
		return err
	}
	t.lister.close()
	t.lister = newInspector(d, t.Width, t.Height)
	for range t.clock.frames {
		t.lister.next()
		t.reportFaults()
	}
	return nil
}

func (t *Track) reportFaults() {
	if n, ok := t.lister.(*inspector); ok {
		for _, fault := range n.faults {
			t.reportOnce(fault)
		}
		n.faults = n.faults[:0]
	}
}

func (t *Track) reportEnd(early bool) {
	t.reportFaults()
	if early {
		t.reportOnce(Fault{t.clock.frames + 1, noStamp, causeStopped})
	} else if t.header.isCutAVI() {
		t.reportOnce(Fault{t.clock.frames + 1, noStamp, causeCut})
	}
}

// reportOnce leaves out the echoes of a fault: those of its kind within a second.
func (t *Track) reportOnce(fault Fault) {
	fault.Time = t.clock.place(fault.Time, fault.Frame)
	if fault.Cause != t.lastFault.Cause || (fault.Time-t.lastFault.Time).Abs() > time.Second {
		t.lastFault = fault
		t.report(fault)
	}
}

// Close releases the file.
func (t *Track) Close() { t.lister.close() }
