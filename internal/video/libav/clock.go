package libav

import (
	"fmt"
	"time"
)

// A clock turns a container's timestamps into times that count from the start of
// the input and only rise. Where a timestamp is missing or goes back, as in
// joined recordings, the time moves on by one period.
type clock struct {
	period  time.Duration
	frames  int
	now     time.Duration // the last frame's time
	stamp   time.Duration // the last timestamp that a frame had
	stamped time.Duration // and the time that it stands for
}

func (c *clock) tick(stamp time.Duration) {
	c.frames++
	if c.frames == 1 {
		c.stamp, c.stamped = stamp, c.now
		return
	}
	next, stated := c.now+c.period, c.stamped+stamp-c.stamp
	switch {
	case stamp == noStamp:
		c.now = next
		return
	case c.stamp == noStamp || stamp < c.stamp || stamp == c.stamp && stated <= c.now:
		c.now, stated = next, next
	case c.now > c.stamped && (stated-next-c.period).Abs() < c.period/2:
		// Where frames share a timestamp, FFmpeg can give it to the frame before its own.
		c.now = next
	default:
		c.now = max(stated, c.now+time.Microsecond)
	}
	c.stamp, c.stamped = stamp, stated
}

// place returns the time of a timestamp or, lacking that, of a frame close by.
func (c *clock) place(stamp time.Duration, frame int) time.Duration {
	if c.frames == 0 {
		return 0
	}
	if stamp == noStamp || c.stamp == noStamp {
		return max(0, c.now+time.Duration(frame-c.frames)*c.period)
	}
	return max(0, c.stamped+stamp-c.stamp)
}

// A timeline gives frames their times, and faults their places.
type timeline struct {
	clock     clock
	report    func(Fault)
	lastFault Fault
}

func newTimeline(fps float64, report func(Fault)) timeline {
	return timeline{clock: clock{period: periodOf(fps)}, report: report}
}

// reportFaults passes on what a decoder has found.
func (t *timeline) reportFaults(d *decoder) {
	for _, fault := range d.faults {
		t.reportOnce(fault)
	}
	d.faults = nil
}

// add gives a decoder's current frame its time.
func (t *timeline) add(d *decoder, stamp time.Duration) {
	if t.clock.frames == 0 && !d.timed && d.statedRate() > 0 {
		t.clock.period = periodOf(d.statedRate()) // a bare stream tells its rate with its first picture
	}
	if lost := d.leading.length(stamp, t.clock.period); t.clock.frames == 0 && lost > 0 {
		t.clock.now = lost
		t.report(Fault{Frame: 1, Cause: fmt.Sprintf("the %.2f s before the first key frame cannot be decoded", lost.Seconds())})
	}
	t.clock.tick(stamp)
}

// reportOnce leaves out a fault that follows one of its kind within a second.
func (t *timeline) reportOnce(fault Fault) {
	fault.Time = t.clock.place(fault.Time, fault.Frame)
	if fault.Cause != t.lastFault.Cause || (fault.Time-t.lastFault.Time).Abs() > time.Second {
		t.lastFault = fault
		t.report(fault)
	}
}
