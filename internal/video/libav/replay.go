package libav

// #include <libavformat/avformat.h>
import "C"

import (
	"hash/crc32"
	"slices"
	"unsafe"
)

// rememberedKeys covers the three segments with which FFmpeg joins a playlist,
// even if they are ten seconds long and every frame is a key frame.
const rememberedKeys = 1024

// A History remembers the latest key frames of a live HLS stream from one
// connection to the next. A playlist whose camera has died still offers its last
// segments, which must not pass for new video.
type History struct{ keys []keyFrame }

type keyFrame struct {
	stamp    int64
	checksum uint32
}

// isReplay notes the demuxer's packet, which is a key frame, and reports whether it has come before.
func (h *History) isReplay(d *demuxer) bool {
	if C.GoString(d.format.iformat.name) != "hls" {
		return false
	}
	key := keyFrame{int64(d.packet.pts), crc32.ChecksumIEEE(unsafe.Slice((*byte)(d.packet.data), d.packet.size))}
	if slices.Contains(h.keys, key) {
		return true
	}
	h.keys = append(h.keys[max(len(h.keys)+1-rememberedKeys, 0):], key)
	return false
}
