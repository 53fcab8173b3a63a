package libav

// #include <libavcodec/avcodec.h>
import "C"

import (
	"slices"
	"time"
)

// lookAhead is more packets than any codec reorders.
const lookAhead = 32

// A layout is how a picture lies in memory.
type layout struct{ width, height, pixels C.int }

// A skimmer lists the pictures' times from their packets, at next to no cost.
// That is right for a sound file with one picture a packet.
type skimmer struct {
	*demuxer
	parser  *C.AVCodecParserContext // nil if only the container describes the pictures
	layout  layout
	stamps  []time.Duration // sorted
	ended   bool
	doubted bool // something was wrong, or the layout changed
}

func newSkimmer(d *demuxer) *skimmer {
	s := &skimmer{demuxer: d, doubted: d.damagedStart, parser: C.av_parser_init(C.int(d.codec.codec_id))}
	if s.parser != nil {
		s.parser.flags |= C.PARSER_FLAG_COMPLETE_FRAMES
	}
	d.codec.skip_frame = C.AVDISCARD_ALL
	return s
}

func (s *skimmer) fill() {
	for !s.ended && len(s.stamps) < lookAhead {
		ok, sound := s.read()
		s.ended, s.doubted = !ok, s.doubted || !sound
		if ok && s.packet.flags&C.AV_PKT_FLAG_KEY != 0 && s.parser != nil {
			found := s.keyLayout()
			s.doubted = s.doubted || s.layout != layout{} && found != s.layout
			s.layout = found
		}
		if ok && s.packet.flags&C.AV_PKT_FLAG_DISCARD == 0 {
			at, _ := slices.BinarySearch(s.stamps, s.packetStamp())
			s.stamps = slices.Insert(s.stamps, at, s.packetStamp())
		}
	}
}

// keyLayout reads a key frame's header. Where the parser does not tell, the
// decoder does, which has been told to skip the pixels.
func (s *skimmer) keyLayout() layout {
	var data *C.uint8_t
	var size C.int
	C.av_parser_parse2(s.parser, s.codec, &data, &size, s.packet.data, s.packet.size, s.packet.pts, s.packet.dts, s.packet.pos)
	if s.parser.width > 0 {
		return layout{s.parser.width, s.parser.height, s.parser.format}
	}
	s.send(s.packet)
	C.avcodec_flush_buffers(s.codec)
	return layout{s.codec.width, s.codec.height, C.int(s.codec.pix_fmt)}
}

// expect raises a doubt if the first pictures are not of the given size.
func (s *skimmer) expect(width, height int) {
	if s.parser != nil && (int(s.layout.width) != width || int(s.layout.height) != height) {
		s.doubted = true
	}
}

func (s *skimmer) next() (stamp time.Duration, ok bool) {
	if s.fill(); len(s.stamps) == 0 {
		return 0, false
	}
	stamp = s.stamps[0]
	s.stamps = slices.Delete(s.stamps, 0, 1)
	return stamp, true
}

// rate returns the frames a second, or 0. The stated rate is the more exact,
// but may be a time base or plain wrong, so the packets' spacing checks it.
func (s *skimmer) rate() float64 {
	s.fill()
	var steps []time.Duration
	for i := 1; i < len(s.stamps); i++ {
		if s.stamps[i-1] != noStamp && s.stamps[i] > s.stamps[i-1] {
			steps = append(steps, s.stamps[i]-s.stamps[i-1])
		}
	}
	stated := s.statedRate()
	if len(steps) == 0 {
		return stated
	}
	slices.Sort(steps)
	measured := 1 / steps[len(steps)/2].Seconds()
	if stated > measured/3 && stated < measured*1.25 {
		return stated
	}
	return measured
}

func (s *skimmer) close() {
	C.av_parser_close(s.parser)
	s.demuxer.close()
}
