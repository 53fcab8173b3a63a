package libav

/*
#include <libavcodec/avcodec.h>

// The type of the argument differs between versions.
static AVCodecParserContext *new_parser(const AVCodecContext *codec) { return av_parser_init(codec->codec_id); }
*/
import "C"

import (
	"context"
	"slices"
	"time"
)

// lookAhead is more packets than any codec reorders.
const lookAhead = 32

// An index is what a track's packets show, without being decoded.
type index struct {
	// stamps are the frames' timestamps in the order shown. They are nil unless
	// each frame has its own, and all are progressive and of one layout.
	stamps  []time.Duration
	damaged bool
}

// scan reads a track's packets, until enough says that no more are wanted.
func (d *demuxer) scan(ctx context.Context, want layout, enough func(frames int, at time.Duration) bool) index {
	parser := C.new_parser(d.codec)
	defer C.av_parser_close(parser)
	if parser != nil {
		parser.flags |= C.PARSER_FLAG_COMPLETE_FRAMES
	}
	d.inferStamps()
	d.codec.skip_frame = C.AVDISCARD_ALL
	var stamps []time.Duration
	var reached time.Duration
	for frames, regular := 0, true; ctx.Err() == nil; {
		ok, sound := d.read()
		if !sound || d.damagedStart {
			return index{damaged: true}
		}
		if !ok || frames > lookAhead && enough(frames-lookAhead, reached) {
			if regular {
				return index{stamps: stamps}
			}
			break
		}
		regular = regular && (!d.isKey() || parser == nil || d.hasLayout(parser, want))
		if !d.isShown() {
			continue
		}
		frames++
		if at, repeated := slices.BinarySearch(stamps, d.packetStamp()); repeated || d.packetStamp() == noStamp || at < len(stamps)-lookAhead {
			regular = false
		} else {
			stamps = slices.Insert(stamps, at, d.packetStamp())
			reached = stamps[max(len(stamps)-lookAhead, 0)] - stamps[0]
		}
	}
	return index{}
}

// hasLayout reports whether a key frame is progressive and has the given layout.
// Where the parser does not tell, the codec does, which skips the pixels.
func (d *demuxer) hasLayout(parser *C.AVCodecParserContext, want layout) bool {
	var found layout
	status, _ := watch(nil, func() C.int {
		var data *C.uint8_t
		var size C.int
		C.av_parser_parse2(parser, d.codec, &data, &size, d.packet.data, d.packet.size, d.packet.pts, d.packet.dts, d.packet.pos)
		if found = (layout{parser.width, parser.height, parser.format}); found.width > 0 && found.pixels >= 0 {
			return 0
		}
		if status := C.avcodec_open2(d.codec, nil, nil); status < 0 {
			return status
		}
		C.avcodec_send_packet(d.codec, d.packet)
		C.avcodec_flush_buffers(d.codec)
		found = layout{d.codec.width, d.codec.height, C.int(d.codec.pix_fmt)}
		return 0
	})
	return status >= 0 && found == want && parser.field_order <= C.AV_FIELD_PROGRESSIVE
}
