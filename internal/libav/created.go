package libav

/*
#include <libavutil/dict.h>

static const char *creation_time(const AVDictionary *tags) {
	const AVDictionaryEntry *tag = av_dict_get(tags, "creation_time", NULL, 0);
	return tag ? tag->value : NULL;
}
*/
import "C"

import (
	"path/filepath"
	"time"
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
	for _, tags := range []*C.AVDictionary{d.format.metadata, d.stream.metadata} {
		for _, layout := range []string{time.RFC3339, time.DateTime} { // AVI has no zone
			at, err := time.ParseInLocation(layout, C.GoString(C.creation_time(tags)), time.Local)
			// A clock that was never set starts in 1970, or earlier.
			if err == nil && at.Year() > 1980 && at.Year() < 9000 {
				return at.Local()
			}
		}
	}
	return time.Time{}
}
