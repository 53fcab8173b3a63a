package libav

/*
#include <libavcodec/avcodec.h>
#include <libswscale/swscale.h>

// The flags are OpenCV's, so that a frame is the same whoever decodes it.
static int convert(struct SwsContext **scaler, const AVFrame *from, AVFrame *to) {
	*scaler = sws_getCachedContext(*scaler, from->width, from->height, from->format,
		to->width, to->height, to->format, SWS_BICUBIC, NULL, NULL, NULL);
	if (!*scaler) return AVERROR(EINVAL);
	return sws_scale(*scaler, (const uint8_t *const *)from->data, from->linesize, 0, from->height, to->data, to->linesize);
}
*/
import "C"

import (
	"time"
	"unsafe"
)

// The causes of a Fault.
const (
	causeDamaged = "damaged data"
	causeEarly   = "damaged data in the first seconds"
	causeCut     = "the file is cut short"
)

// A decoder decodes a file packet by packet, which finds exactly the pictures
// that are lost or damaged.
type decoder struct {
	*demuxer
	pull       func() (ok, sound bool) // fills the packet, as the demuxer's read does
	frame, bgr *C.AVFrame
	scaler     *C.struct_SwsContext
	count      int
	cut        bool    // the file ended badly
	faults     []Fault // their times are the container's stamps
}

// newDecoder returns a decoder that gives every picture the same size.
func newDecoder(source *demuxer, width, height int) (*decoder, error) {
	d := &decoder{demuxer: source, pull: source.read, frame: C.av_frame_alloc(), bgr: C.av_frame_alloc()}
	d.bgr.width, d.bgr.height, d.bgr.format = C.int(width), C.int(height), C.AV_PIX_FMT_BGR24
	if err := check(C.av_frame_get_buffer(d.bgr, 0)); err != nil {
		d.close()
		return nil, err
	}
	if d.damagedStart {
		d.note(noStamp, causeEarly)
	}
	return d, nil
}

func (d *decoder) note(stamp time.Duration, cause string) {
	d.faults = append(d.faults, Fault{Frame: d.count + 1, Time: stamp, Cause: cause})
}

func (d *decoder) next() (stamp time.Duration, ok bool) {
	for draining := false; C.avcodec_receive_frame(d.codec, d.frame) < 0; draining = !d.feed() {
		if draining {
			return 0, false
		}
	}
	stamp = d.stamp(d.frame.best_effort_timestamp)
	if d.frame.decode_error_flags != 0 {
		d.note(stamp, causeDamaged)
	}
	d.count++
	return stamp, true
}

// feed gives the codec the next packet, or reports that there is none.
func (d *decoder) feed() bool {
	ok, sound := d.pull()
	if !ok {
		d.cut = d.cut || !sound
		d.send(nil)
		return false
	}
	if status, complained := watch(nil, func() C.int { return d.send(d.packet) }); status < 0 || complained || !sound {
		d.note(d.packetStamp(), causeDamaged)
	}
	return true
}

func (d *decoder) retrieve(pix []byte) error {
	scaler := d.scaler
	status := C.convert(&scaler, d.frame, d.bgr)
	d.scaler = scaler
	row, height, stride := 3*int(d.bgr.width), int(d.bgr.height), int(d.bgr.linesize[0])
	padded := unsafe.Slice((*byte)(d.bgr.data[0]), height*stride)
	for y := range height {
		copy(pix[y*row:][:row], padded[y*stride:])
	}
	return check(status)
}

// close leaves the demuxer open.
func (d *decoder) close() {
	frame, bgr := d.frame, d.bgr
	C.av_frame_free(&frame)
	C.av_frame_free(&bgr)
	C.sws_freeContext(d.scaler)
}
