package libav

/*
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>

// OpenCV's writer cannot be told the preset; at x264's default, a 4K video
// takes gigabytes. Other encoders ignore the name.
static void prefer_speed(AVCodecContext *c) { av_opt_set(c->priv_data, "preset", "superfast", 0); }
*/
import "C"

import (
	"errors"
	"syscall"
	"time"
	"unsafe"
)

// ticks is the time base of the videos written.
var ticks = C.AVRational{1, 90000}

// A Packet is one compressed frame. Packets come in the order shown.
type Packet struct {
	Data []byte
	Time time.Duration
	// Key says that a video can start here.
	Key bool
}

// An Encoder compresses frames to H.264. Unlike OpenCV's writer it reports
// errors, and keeps each frame's own time.
type Encoder struct {
	video  Video
	store  func(Packet) error
	h264   *C.AVCodec
	codec  *C.AVCodecContext // nil until a frame comes, and after Flush
	frame  *C.AVFrame
	packet *C.AVPacket
}

// NewEncoder returns an encoder for a video whose width and height are even. It
// hands its packets to store, which must not keep their data.
func NewEncoder(video Video, store func(Packet) error) (*Encoder, error) {
	captureLog()
	h264 := C.avcodec_find_encoder(C.AV_CODEC_ID_H264)
	if h264 == nil {
		return nil, errors.New("this build of FFmpeg cannot write H.264")
	}
	e := &Encoder{video: video, store: store, h264: h264, frame: C.av_frame_alloc(), packet: C.av_packet_alloc()}
	e.frame.width, e.frame.height, e.frame.format = C.int(video.Width), C.int(video.Height), C.AV_PIX_FMT_YUV420P
	if err := check(C.av_frame_get_buffer(e.frame, 0)); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// start asks for no global header, so each key packet carries its own.
func (e *Encoder) start() error {
	c := C.avcodec_alloc_context3(e.h264)
	e.codec, e.frame.pts = c, -1
	c.width, c.height, c.pix_fmt = e.frame.width, e.frame.height, C.AV_PIX_FMT_YUV420P
	c.colorspace, c.color_range = C.AVCOL_SPC_SMPTE170M, C.AVCOL_RANGE_MPEG
	c.time_base, c.framerate, c.sample_aspect_ratio = ticks, e.video.rate(), e.video.pixelAspect()
	c.thread_count, c.max_b_frames = 0, 0 // every core; frames stay in order
	C.prefer_speed(c)
	return check(C.avcodec_open2(c, e.h264, nil))
}

// Write adds a frame, given as BT.601 planes: Y, then U and V at half the size.
func (e *Encoder) Write(planes []byte, at time.Duration) error {
	if e.codec == nil {
		if err := e.start(); err != nil {
			return err
		}
	}
	if err := check(C.av_frame_make_writable(e.frame)); err != nil {
		return err
	}
	for plane, shrink := range []int{1, 2, 2} {
		width, height, stride := int(e.frame.width)/shrink, int(e.frame.height)/shrink, int(e.frame.linesize[plane])
		dst := unsafe.Slice((*byte)(e.frame.data[plane]), height*stride)
		for y := range height {
			planes = planes[copy(dst[y*stride:][:width], planes):]
		}
	}
	e.frame.pts = max(e.frame.pts+1, C.av_rescale_q(C.int64_t(at), nanoseconds, ticks))
	return e.encode(e.frame)
}

// encode sends a frame, or nil at the end, and stores the packets that are ready.
func (e *Encoder) encode(frame *C.AVFrame) error {
	for status := C.avcodec_send_frame(e.codec, frame); ; {
		if status < 0 {
			return check(status)
		}
		if status = C.avcodec_receive_packet(e.codec, e.packet); status == -C.EAGAIN || status == C.AVERROR_EOF {
			return nil
		} else if status >= 0 {
			data, at := unsafe.Slice((*byte)(e.packet.data), e.packet.size), C.av_rescale_q(e.packet.pts, ticks, nanoseconds)
			if err := e.store(Packet{data, time.Duration(at), e.packet.flags&C.AV_PKT_FLAG_KEY != 0}); err != nil {
				return err
			}
		}
	}
}

// Flush stores every frame so far. What follows is coded as by a new Encoder.
func (e *Encoder) Flush() error {
	if e.codec == nil {
		return nil
	}
	defer e.stop()
	return e.encode(nil)
}

func (e *Encoder) stop() {
	codec := e.codec
	C.avcodec_free_context(&codec)
	e.codec = nil
}

// Close frees the encoder, and any frames that were not flushed.
func (e *Encoder) Close() {
	frame, packet := e.frame, e.packet
	C.av_packet_free(&packet)
	C.av_frame_free(&frame)
	e.stop()
}

// check turns FFmpeg's status into an error. Small ones are negated errnos.
func check(status C.int) error {
	switch {
	case status >= 0:
		return nil
	case status > -4096:
		return syscall.Errno(-status)
	}
	var text [C.AV_ERROR_MAX_STRING_SIZE]C.char
	C.av_strerror(status, &text[0], C.size_t(len(text)))
	return errors.New(C.GoString(&text[0]))
}
