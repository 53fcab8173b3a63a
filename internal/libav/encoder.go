package libav

/*
#include <stdlib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

// OpenCV's writer cannot be told the preset; at x264's default, a 4K video
// takes gigabytes. Other encoders ignore the name.
static void prefer_speed(AVCodecContext *c) { av_opt_set(c->priv_data, "preset", "superfast", 0); }

static int new_mp4(AVFormatContext **format) { return avformat_alloc_output_context2(format, NULL, "mp4", NULL); }
*/
import "C"

import (
	"cmp"
	"errors"
	"syscall"
	"time"
	"unsafe"
)

// ticks is the time base of the videos written.
var ticks = C.AVRational{1, 90000}

// An Encoder writes an H.264 MP4 file. Unlike OpenCV's writer it reports
// errors, and keeps each frame's own time.
type Encoder struct {
	format *C.AVFormatContext
	stream *C.AVStream
	codec  *C.AVCodecContext
	frame  *C.AVFrame
	packet *C.AVPacket
}

// NewEncoder creates a video whose width and height are even.
func NewEncoder(path string, width, height int, fps float64) (*Encoder, error) {
	captureLog()
	h264 := C.avcodec_find_encoder(C.AV_CODEC_ID_H264)
	var format *C.AVFormatContext
	if h264 == nil || C.new_mp4(&format) < 0 {
		return nil, errors.New("this build of FFmpeg cannot write H.264 in MP4")
	}
	e := &Encoder{format, C.avformat_new_stream(format, nil), C.avcodec_alloc_context3(h264), C.av_frame_alloc(), C.av_packet_alloc()}
	e.frame.width, e.frame.height, e.frame.format, e.frame.pts = C.int(width), C.int(height), C.AV_PIX_FMT_YUV420P, -1
	c := e.codec
	c.width, c.height, c.pix_fmt = C.int(width), C.int(height), C.AV_PIX_FMT_YUV420P
	c.colorspace, c.color_range = C.AVCOL_SPC_SMPTE170M, C.AVCOL_RANGE_MPEG
	c.time_base, c.framerate, e.stream.time_base = ticks, C.av_d2q(C.double(fps), 1<<20), ticks
	c.flags |= C.AV_CODEC_FLAG_GLOBAL_HEADER
	c.thread_count, c.max_b_frames = 0, 0 // every core; frames stay in order
	C.prefer_speed(c)

	name := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(name))
	for _, step := range []func() C.int{
		func() C.int { return C.avcodec_open2(c, h264, nil) },
		func() C.int { return C.avcodec_parameters_from_context(e.stream.codecpar, c) },
		func() C.int { return C.av_frame_get_buffer(e.frame, 0) },
		func() C.int { return C.avio_open(&format.pb, name, C.AVIO_FLAG_WRITE) },
		func() C.int { return C.avformat_write_header(format, nil) },
	} {
		if err := check(step()); err != nil {
			e.free()
			return nil, err
		}
	}
	return e, nil
}

// Write adds a frame, given as BT.601 planes: Y, then U and V at half the size.
func (e *Encoder) Write(planes []byte, at time.Duration) error {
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
	status := C.avcodec_send_frame(e.codec, frame)
	for status >= 0 {
		if status = C.avcodec_receive_packet(e.codec, e.packet); status == -C.EAGAIN || status == C.AVERROR_EOF {
			return nil
		} else if status >= 0 {
			e.packet.duration = C.av_rescale_q(1, C.av_inv_q(e.codec.framerate), ticks)
			C.av_packet_rescale_ts(e.packet, ticks, e.stream.time_base)
			status = C.av_interleaved_write_frame(e.format, e.packet)
		}
	}
	return check(status)
}

// Close finishes the file, which is whole if no call has returned an error.
func (e *Encoder) Close() error {
	defer e.free()
	return cmp.Or(e.encode(nil), check(C.av_write_trailer(e.format)), check(C.avio_closep(&e.format.pb)))
}

func (e *Encoder) free() {
	codec, frame, packet := e.codec, e.frame, e.packet
	C.av_packet_free(&packet)
	C.av_frame_free(&frame)
	C.avcodec_free_context(&codec)
	C.avio_closep(&e.format.pb)
	C.avformat_free_context(e.format)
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
