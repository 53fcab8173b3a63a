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
