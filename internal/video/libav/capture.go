package libav

import "time"

// A Capture is one of OpenCV's readers.
type Capture interface {
	// Grab decodes the next frame, and returns its time or 0.
	Grab() (at time.Duration, ok bool)
	// Retrieve converts that frame to BGR.
	Retrieve(pix []byte) error
}

// spareGrabs is how often a capture may fail in a row, beyond once for each
// packet that is left. OpenCV also fails after every 512 packets of sound, and
// this many get it through hours without a frame.
const spareGrabs = 4096

// A timedCapture gives a capture's frames the timestamps of their packets.
// OpenCV's own times are rounded, and are 0 for some frames, so they serve only
// to tell which packets gave no frame.
type timedCapture struct {
	Capture
	stamps []time.Duration // of the frames to come
	offset time.Duration   // from OpenCV's times to timestamps; noStamp until known
}

// next also reports whether OpenCV refused a packet or ended early.
func (c *timedCapture) next() (stamp time.Duration, ok, failed bool) {
	at, ok := c.Grab()
	if len(c.stamps) == 0 {
		return noStamp, ok, false
	}
	for tries := len(c.stamps) + spareGrabs; !ok && tries > 0; tries-- {
		at, ok = c.Grab()
		failed = true
	}
	if at != 0 && c.offset == noStamp {
		c.offset = c.stamps[0] - at
	}
	for at != 0 && len(c.stamps) > 1 && at+c.offset-c.stamps[0] > (c.stamps[1]-c.stamps[0])*3/4 {
		c.stamps = c.stamps[1:]
	}
	stamp, c.stamps = c.stamps[0], c.stamps[1:]
	return stamp, ok, failed
}
