package libav

// #include <libavcodec/avcodec.h>
import "C"

import (
	"fmt"
	"time"
)

// The causes of a Fault.
const (
	causeDamaged = "damaged data"
	causeEarly   = "damaged data in the first seconds"
	causeCut     = "the file is cut short"
)

// A decoder decodes a track packet by packet. On one thread, which is the
// default, it finds exactly the pictures that are lost or damaged.
type decoder struct {
	*demuxer
	converter
	pull    func() (ok, sound bool) // fills the packet, as the demuxer's read does
	frame   *C.AVFrame
	count   int
	started bool // a key frame has been read
	leading leading
	drained bool    // the last packet has been read
	cut     bool    // the file ended badly
	faults  []Fault // their times are the container's timestamps
}

// leading is what precedes the first key frame, in a recording that begins
// between two. It refers to pictures that are not there.
type leading struct {
	frames int
	stamp  time.Duration // of the first
}

// length returns the time that they take, given the first good frame's timestamp.
func (l leading) length(stamp, period time.Duration) time.Duration {
	if l.frames == 0 || l.stamp == noStamp || stamp == noStamp {
		return time.Duration(l.frames) * period
	}
	return max(stamp-l.stamp, 0)
}

// newDecoder returns a decoder that gives every picture the same size.
func newDecoder(source *demuxer, width, height int) (*decoder, error) {
	if status, _ := watch(nil, func() C.int { return C.avcodec_open2(source.codec, nil, nil) }); status < 0 {
		return nil, fmt.Errorf("no frame can be decoded: %w", check(status))
	}
	d := &decoder{demuxer: source, converter: converter{width: width, height: height}, pull: source.read, frame: C.av_frame_alloc()}
	if d.damagedStart {
		d.note(noStamp, causeEarly)
	}
	return d, nil
}

func (d *decoder) note(stamp time.Duration, cause string) {
	d.faults = append(d.faults, Fault{Frame: d.count + 1, Time: stamp, Cause: cause})
}

// next decodes the next picture that can be shown, and returns its timestamp.
func (d *decoder) next() (stamp time.Duration, ok bool) {
	for {
		status, complained := watch(nil, func() C.int { return C.avcodec_receive_frame(d.codec, d.frame) })
		switch {
		case status == C.AVERROR_EOF, status == -C.EAGAIN && d.drained:
			return 0, false
		case status == -C.EAGAIN:
			d.feed()
		case status < 0:
			d.note(noStamp, causeDamaged)
		case !d.lacksReference():
			stamp = d.stamp(d.frame.best_effort_timestamp)
			if complained || d.frame.decode_error_flags != 0 {
				d.note(stamp, causeDamaged)
			}
			d.count++
			return stamp, true
		}
	}
}

func (d *decoder) isLeading() bool { return d.leading.frames > 0 && d.count == 0 }

// lacksReference reports a picture that was predicted from grey, for want of a
// key frame. The H.264 decoder holds those back itself, and can also recover by
// intra refresh, with no key frame at all.
func (d *decoder) lacksReference() bool {
	predicted := d.frame.pict_type == C.AV_PICTURE_TYPE_P || d.frame.pict_type == C.AV_PICTURE_TYPE_B
	return d.isLeading() && predicted && d.codec.codec_id != C.AV_CODEC_ID_H264
}

// feed gives the codec the next packet, or tells it that there is none.
func (d *decoder) feed() {
	ok, sound := d.pull()
	if !ok {
		d.drained, d.cut = true, d.cut || !sound
		C.avcodec_send_packet(d.codec, nil)
		return
	}
	if d.started = d.started || d.isKey() || d.count > 0; !d.started && d.isShown() {
		if d.leading.frames++; d.leading.frames == 1 {
			d.leading.stamp = d.packetStamp()
		}
	}
	status, complained := watch(nil, func() C.int { return C.avcodec_send_packet(d.codec, d.packet) })
	if d.started && (status < 0 || complained || !sound) {
		d.note(d.packetStamp(), causeDamaged)
	}
}

// retrieve converts the current picture to BGR.
func (d *decoder) retrieve(pix []byte) error { return d.convert(d.frame, pix) }

// close leaves the demuxer open.
func (d *decoder) close() {
	freeFrame(d.frame)
	d.converter.close()
}

func freeFrame(frame *C.AVFrame) { C.av_frame_free(&frame) }
