package libav

/*
#include <stdlib.h>
#include <libavutil/dict.h>
*/
import "C"

import (
	"path/filepath"
	"time"
	"unsafe"

	"github.com/bgsplit/bgsplit/internal/dataset/dated"
)

// Created returns when a video file says that it was recorded, or else zero.
func Created(path string) time.Time {
	captureLog()
	path, _ = filepath.Abs(path) // or a colon would name a protocol
	d, err := openDemuxer(path)
	if err != nil {
		return time.Time{}
	}
	defer d.close()
	for _, text := range []string{
		tag(d.format.metadata, "com.apple.quicktime.creationdate"), // an export keeps this, and renews the next
		tag(d.format.metadata, "creation_time"),
		tag(d.stream.metadata, "creation_time"),
		d.recorderClock(),
	} {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", time.DateTime} { // AVI has no zone
			if at, err := time.ParseInLocation(layout, text, time.Local); err == nil && dated.Plausible(at) {
				return at.Local()
			}
		}
	}
	return time.Time{}
}

func tag(tags *C.AVDictionary, key string) string {
	name := C.CString(key)
	defer C.free(unsafe.Pointer(name))
	if entry := C.av_dict_get(tags, name, nil, 0); entry != nil {
		return C.GoString(entry.value)
	}
	return ""
}

// recorderClock is the date in a Dahua file's first packet. The recorder writes
// its local time, which FFmpeg counts from 1970 as if it were UTC.
func (d *demuxer) recorderClock() string {
	if C.GoString(d.format.iformat.name) != "dhav" {
		return ""
	}
	if ok, _ := d.read(); !ok {
		return ""
	}
	return time.Unix(0, int64(d.packetStamp())).UTC().Format(time.DateTime)
}
