package libav

// #include <libavcodec/avcodec.h>
import "C"

import (
	"fmt"
	"time"
)

// The causes of a Fault, besides a change of layout.
const (
	causeDamaged = "damaged data"
	causeCut     = "the file is cut short"
	causeStopped = "OpenCV cannot decode the rest of the file"
)

// An inspector lists the pictures by decoding them, which finds exactly which
// are lost or damaged.
type inspector struct {
	*demuxer
	frame  *C.AVFrame
	layout layout // the pixel format is the first picture's
	count  int
	faults []Fault // their times are the container's stamps
}

func newInspector(d *demuxer, width, height int) *inspector {
	d.codec.skip_loop_filter = C.AVDISCARD_ALL // nobody sees these pixels
	return &inspector{demuxer: d, frame: C.av_frame_alloc(), layout: layout{width: C.int(width), height: C.int(height)}}
}

func (n *inspector) note(stamp time.Duration, cause string) {
	n.faults = append(n.faults, Fault{Frame: n.count + 1, Time: stamp, Cause: cause})
}

func (n *inspector) next() (stamp time.Duration, ok bool) {
	for draining := false; C.avcodec_receive_frame(n.codec, n.frame) < 0; draining = !n.feed() {
		if draining {
			return 0, false
		}
	}
	stamp = n.stamp(n.frame.best_effort_timestamp)
	if n.count == 0 {
		n.layout.pixels = n.frame.format
	}
	// OpenCV would go on converting from the old layout, to garbage or a crash.
	if found := (layout{n.frame.width, n.frame.height, n.frame.format}); found != n.layout {
		n.note(stamp, fmt.Sprintf("the picture changes from %v to %v, so the rest is not read", n.layout, found))
		return 0, false
	}
	if n.frame.decode_error_flags != 0 {
		n.note(stamp, causeDamaged)
	}
	n.count++
	return stamp, true
}

// feed gives the decoder the next packet, or reports that there is none.
func (n *inspector) feed() bool {
	ok, sound := n.read()
	if !ok {
		if !sound {
			n.note(noStamp, causeCut)
		}
		n.send(nil)
		return false
	}
	if status, complained := watch(func() C.int { return n.send(n.packet) }); status < 0 || complained || !sound {
		n.note(n.packetStamp(), causeDamaged)
	}
	return true
}

func (n *inspector) close() {
	frame := n.frame
	C.av_frame_free(&frame)
	n.demuxer.close()
}
