package libav

import "time"

// A clock turns a container's stamps into times that start at 0 and only rise.
// Where a stamp is missing or goes back, as in joined recordings, the time moves
// on by one period.
type clock struct {
	period time.Duration
	frames int
	now    time.Duration // the last frame's time
	stamp  time.Duration // and its stamp
}

func (c *clock) tick(stamp time.Duration) {
	switch {
	case c.frames == 0:
	case stamp == noStamp || c.stamp == noStamp || stamp <= c.stamp:
		c.now += c.period
	default:
		c.now += stamp - c.stamp
	}
	c.stamp = stamp
	c.frames++
}

// place returns the time of a stamp or, lacking that, of a frame close by.
func (c *clock) place(stamp time.Duration, frame int) time.Duration {
	if c.frames == 0 {
		return 0
	}
	if stamp == noStamp || c.stamp == noStamp {
		return max(0, c.now+time.Duration(frame-c.frames)*c.period)
	}
	return max(0, c.now+stamp-c.stamp)
}

// A timeline gives frames their times, and faults their places.
type timeline struct {
	clock     clock
	report    func(Fault)
	lastFault Fault
}

func newTimeline(fps float64, report func(Fault)) timeline {
	return timeline{clock: clock{period: time.Duration(float64(time.Second) / fps)}, report: report}
}

// reportFaults passes on what a decoder, which may be nil, has found.
func (t *timeline) reportFaults(d *decoder) {
	if d != nil {
		for _, fault := range d.faults {
			t.reportOnce(fault)
		}
		d.faults = nil
	}
}

// reportOnce leaves out the echoes of a fault: those of its kind within a second.
func (t *timeline) reportOnce(fault Fault) {
	fault.Time = t.clock.place(fault.Time, fault.Frame)
	if fault.Cause != t.lastFault.Cause || (fault.Time-t.lastFault.Time).Abs() > time.Second {
		t.lastFault = fault
		t.report(fault)
	}
}
