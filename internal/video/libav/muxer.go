package libav

/*
#include <stdlib.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

static AVFormatContext *new_format(int lossless, int fragmented) {
	AVFormatContext *format;
	if (avformat_alloc_output_context2(&format, NULL, lossless ? "matroska" : "mp4", NULL) < 0) return NULL;
	format->flags |= AVFMT_FLAG_BITEXACT;
	if (fragmented) av_opt_set(format->priv_data, "movflags", "frag_keyframe+delay_moov+default_base_moof", 0);
	return format;
}
*/
import "C"

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"time"
	"unsafe"
)

// longestPlainMP4 bounds the index that a plain MP4 holds in memory. A longer
// video is fragmented, which some old players cannot seek in.
const longestPlainMP4 = 50_000

// longestGap is the most time between two frames that MP4 can count in ticks.
// A longer one, such as a night between pictures, is shortened to it.
const longestGap = 6 * time.Hour

// A Video describes a file to write.
type Video struct {
	Width, Height int
	FPS           float64
	// PixelAspect is a pixel's width over its height; 0 means square.
	PixelAspect float64
	// Lossless is Matroska whose packets are PNG files; otherwise it is MP4
	// whose packets are an Encoder's.
	Lossless bool
}

func (v Video) rate() C.AVRational { return C.av_d2q(C.double(v.FPS), 1<<20) }

// pixelAspect leaves square pixels unstated, which is FFmpeg's 0.
func (v Video) pixelAspect() C.AVRational {
	if v.PixelAspect == 1 {
		return C.AVRational{0, 1}
	}
	return C.av_d2q(C.double(v.PixelAspect), math.MaxUint16) // H.264 has 16 bits for each
}

// Write makes a file of packets that span about the given length. Those before
// time 0 are decoded but not shown.
func (v Video) Write(path string, length time.Duration, packets iter.Seq2[Packet, error]) error {
	captureLog()
	flag := map[bool]C.int{true: 1}
	format := C.new_format(flag[v.Lossless], flag[length.Seconds()*v.FPS > longestPlainMP4])
	if format == nil {
		return errors.New("this build of FFmpeg cannot write MP4 and Matroska")
	}
	defer C.avformat_free_context(format)
	stream := C.avformat_new_stream(format, nil)
	stream.time_base = ticks
	codec := stream.codecpar
	codec.codec_type, codec.codec_id, codec.width, codec.height = C.AVMEDIA_TYPE_VIDEO, C.AV_CODEC_ID_H264, C.int(v.Width), C.int(v.Height)
	stream.sample_aspect_ratio, codec.sample_aspect_ratio = v.pixelAspect(), v.pixelAspect()
	if v.Lossless {
		codec.codec_id, stream.avg_frame_rate = C.AV_CODEC_ID_PNG, v.rate()
	}
	name := C.CString("file:" + path)
	defer C.free(unsafe.Pointer(name))
	if err := check(C.avio_open(&format.pb, name, C.AVIO_FLAG_WRITE)); err != nil {
		return err
	}
	return cmp.Or(v.mux(format, stream, packets), check(C.avio_closep(&format.pb)))
}

func (v Video) mux(format *C.AVFormatContext, stream *C.AVStream, packets iter.Seq2[Packet, error]) error {
	if err := check(C.avformat_write_header(format, nil)); err != nil {
		return err
	}
	packet := C.av_packet_alloc()
	defer C.av_packet_free(&packet)
	last := C.int64_t(noStamp)
	var previous, cut time.Duration
	for p, err := range packets {
		if err != nil {
			return err
		}
		if err := check(C.av_new_packet(packet, C.int(len(p.Data)))); err != nil {
			return err
		}
		copy(unsafe.Slice((*byte)(packet.data), packet.size), p.Data)
		cut, previous = cut+max(p.Time-previous-longestGap, 0), max(p.Time, 0)
		last = max(last+1, C.av_rescale_q(C.int64_t(max(p.Time-cut, -longestGap)), nanoseconds, stream.time_base))
		packet.pts, packet.dts, packet.duration = last, last, C.av_rescale_q(1, C.av_inv_q(v.rate()), stream.time_base)
		if p.Key {
			packet.flags = C.AV_PKT_FLAG_KEY
		}
		if err := check(C.av_interleaved_write_frame(format, packet)); err != nil {
			return err
		}
	}
	return check(C.av_write_trailer(format))
}
