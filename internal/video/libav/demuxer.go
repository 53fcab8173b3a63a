package libav

/*
#include <stdlib.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>

static const int32_t *display_matrix(const AVStream *s) {
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
	const AVPacketSideData *found = av_packet_side_data_get(
		s->codecpar->coded_side_data, s->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
	return found ? (const int32_t *)found->data : NULL;
#else
	return (const int32_t *)av_stream_get_side_data(s, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

// A demuxer that must be told the frame rate makes its timestamps up.
static int takes_rate(AVFormatContext *format) {
	return format->iformat->priv_class && av_opt_find(format->priv_data, "framerate", NULL, 0, 0);
}

static int entry_size(const AVIndexEntry *entry) { return entry->size; } // a bit field
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unsafe"
)

// noStamp is the time of a packet or picture that has none.
const noStamp = time.Duration(math.MinInt64)

var nanoseconds = C.AVRational{1, C.int(time.Second)}

// A demuxer reads the packets of one video track.
type demuxer struct {
	format       *C.AVFormatContext
	stream       *C.AVStream
	codec        *C.AVCodecContext // opened by a decoder
	packet       *C.AVPacket
	tracks       int   // how many video tracks there were at the start
	timed        bool  // the container stores times; a bare stream does not
	indexed      C.int // the entries of an AVI index that have been passed
	damagedStart bool  // the container had errors in the stretch that was read ahead
}

// openDemuxer opens the first video track of the file at an absolute path.
func openDemuxer(path string) (*demuxer, error) { return openTrack(path, 0) }

// openTrack opens one of a file's video tracks, which count from 1; 0 is the first.
func openTrack(path string, track int) (*demuxer, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var format *C.AVFormatContext
	if status := C.avformat_open_input(&format, name, nil, nil); status < 0 {
		if status == C.AVERROR_INVALIDDATA || status == C.AVERROR_EOF {
			return nil, errNotVideo
		}
		return nil, fmt.Errorf("%w (%w)", errNotVideo, check(status))
	}
	return newDemuxer(format, track)
}

// newDemuxer takes over an input that has been opened.
func newDemuxer(format *C.AVFormatContext, track int) (*demuxer, error) {
	d := &demuxer{format: format, packet: C.av_packet_alloc()}
	d.timed = format.iformat.flags&C.AVFMT_NOTIMESTAMPS == 0 && C.takes_rate(format) == 0
	if err := d.chooseStream(max(track, 1)); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

var errNotVideo = errors.New("not a video, or its header is damaged")

func (d *demuxer) container() string { return C.GoString(d.format.iformat.name) }

func (d *demuxer) streams() []*C.AVStream {
	return unsafe.Slice(d.format.streams, d.format.nb_streams)
}

func isVideo(stream *C.AVStream) bool { return stream.codecpar.codec_type == C.AVMEDIA_TYPE_VIDEO }

// videoTracks leaves out cover pictures.
func (d *demuxer) videoTracks() (tracks []*C.AVStream) {
	for _, stream := range d.streams() {
		if isVideo(stream) && stream.disposition&C.AV_DISPOSITION_ATTACHED_PIC == 0 {
			tracks = append(tracks, stream)
		}
	}
	return tracks
}

func (d *demuxer) chooseStream(track int) error {
	// Probing decodes pictures, so it is left out where the header says enough.
	tracks := d.videoTracks()
	if len(tracks) < track || tracks[track-1].codecpar.width == 0 {
		_, d.damagedStart = watch(unsafe.Pointer(d.format), func() C.int { return C.avformat_find_stream_info(d.format, nil) })
		tracks = d.videoTracks()
	}
	if d.tracks = len(tracks); d.tracks == 0 {
		return errors.New("the file has no video track")
	} else if d.tracks < track {
		return fmt.Errorf("track is %d, but the last video track is %d", track, d.tracks)
	}
	if d.stream = tracks[track-1]; d.stream.codecpar.width == 0 || d.stream.codecpar.codec_id == C.AV_CODEC_ID_ANSI {
		return errNotVideo // FFmpeg plays text files as ANSI art
	}
	for _, other := range d.streams() {
		if other != d.stream {
			other.discard = C.AVDISCARD_ALL
		}
	}
	decoder := C.avcodec_find_decoder(d.stream.codecpar.codec_id)
	d.codec = C.avcodec_alloc_context3(decoder)
	if decoder == nil || C.avcodec_parameters_to_context(d.codec, d.stream.codecpar) < 0 {
		return fmt.Errorf("FFmpeg has no decoder for its codec (%s)", C.GoString(C.avcodec_get_name(d.stream.codecpar.codec_id)))
	}
	d.codec.framerate = C.AVRational{0, 1} // until the codec's own headers give one
	return nil
}

// read moves to the next packet, and reports whether there is one and whether
// anything was wrong with it or with the way the file ended.
func (d *demuxer) read() (ok, sound bool) {
	lost := false
	status, complained := watch(nil, func() C.int {
		for {
			C.av_packet_unref(d.packet)
			switch status := C.av_read_frame(d.format, d.packet); {
			case status == -C.EAGAIN: // MPEG-TS has searched a stretch for a packet, in vain
				lost = true
			case status < 0, d.packet.stream_index == d.stream.index && d.packet.size > 0:
				return status
			default:
				lost = d.discardNewTrack() || lost
			}
		}
	})
	if status < 0 {
		return false, status == C.AVERROR_EOF && !complained && !lost
	}
	return true, !d.passedOver() && !complained && !lost && d.packet.flags&C.AV_PKT_FLAG_CORRUPT == 0
}

// discardNewTrack reports whether the packet begins a video track that was not
// there at the start, and so will go unread.
func (d *demuxer) discardNewTrack() bool {
	stream := d.streams()[d.packet.stream_index]
	if stream == d.stream || stream.discard == C.AVDISCARD_ALL {
		return false
	}
	stream.discard = C.AVDISCARD_ALL
	return isVideo(stream)
}

// inferStamps makes FFmpeg work out when a packet is shown, if the container
// says only when it is decoded. A decoder finds that more surely by itself.
func (d *demuxer) inferStamps() { d.format.flags |= C.AVFMT_FLAG_GENPTS }

func (d *demuxer) isKey() bool { return d.packet.flags&C.AV_PKT_FLAG_KEY != 0 }

// isShown is false for a packet that an edit list hides.
func (d *demuxer) isShown() bool { return d.packet.flags&C.AV_PKT_FLAG_DISCARD == 0 }

// passedOver reports whether an AVI file's index lists packets between the last
// and this one. That demuxer steps over what it cannot read, without a word.
func (d *demuxer) passedOver() bool {
	if d.container() != "avi" {
		return false
	}
	var last *C.AVIndexEntry
	before := d.indexed
	for ; ; d.indexed++ {
		entry := C.avformat_index_get_entry(d.stream, d.indexed)
		if entry == nil || entry.pos > d.packet.pos {
			// An index that is wrong about this packet proves nothing.
			return d.indexed > before+1 && C.entry_size(last) == d.packet.size
		}
		last = entry
	}
}

func (d *demuxer) stamp(ticks C.int64_t) time.Duration {
	if ticks == math.MinInt64 || !d.timed {
		return noStamp
	}
	return time.Duration(C.av_rescale_q(ticks, d.stream.time_base, nanoseconds))
}

func (d *demuxer) packetStamp() time.Duration {
	if d.packet.pts == math.MinInt64 {
		return d.stamp(d.packet.dts)
	}
	return d.stamp(d.packet.pts)
}

// count estimates the number of frames, or returns 0.
func (d *demuxer) count(fps float64) int {
	seconds := float64(max(0, d.format.duration)) / C.AV_TIME_BASE
	if own := d.stamp(d.stream.duration); own > 0 {
		seconds = own.Seconds()
	}
	return int(math.Round(seconds * fps))
}

// An Orientation turns a stored picture upright: transpose first, then flip.
type Orientation struct{ Transpose, FlipX, FlipY bool }

func (d *demuxer) orientation() Orientation {
	first := C.display_matrix(d.stream)
	if first == nil {
		return Orientation{}
	}
	m := unsafe.Slice(first, 9) // (x, y) is shown at (m0 x + m3 y, m1 x + m4 y)
	if math.Abs(float64(m[1])) > math.Abs(float64(m[0])) {
		return Orientation{Transpose: true, FlipX: m[3] < 0, FlipY: m[1] < 0}
	}
	return Orientation{FlipX: m[0] < 0, FlipY: m[4] < 0}
}

// pixelAspect returns the width of an upright picture's pixel over its height.
// The container's word outweighs the codec's, which frame has if it is not nil.
func (d *demuxer) pixelAspect(frame *C.AVFrame) float64 {
	ratio := C.av_guess_sample_aspect_ratio(d.format, d.stream, frame)
	switch {
	case ratio.num <= 0 || ratio.den <= 0:
		return 1
	case d.orientation().Transpose:
		return float64(ratio.den) / float64(ratio.num)
	}
	return float64(ratio.num) / float64(ratio.den)
}

func (d *demuxer) close() {
	format, codec, packet := d.format, d.codec, d.packet
	C.av_packet_free(&packet)
	C.avcodec_free_context(&codec)
	C.avformat_close_input(&format)
}
