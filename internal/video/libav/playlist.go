package libav

/*
#include <stdlib.h>
#include <libavformat/avformat.h>

// format_of picks a demuxer as avformat_open_input would, but does not start it.
static const char *format_of(const char *path) {
	int score = AVPROBE_SCORE_RETRY;
	const AVInputFormat *format = av_probe_input_format2(&(AVProbeData){.filename = path}, 0, &score);
	if (format) return "pattern";
	AVIOContext *file = NULL;
	if (avio_open(&file, path, AVIO_FLAG_READ) < 0) return NULL;
	av_probe_input_buffer2(file, &format, path, NULL, 0, 0);
	avio_closep(&file);
	return format ? format->name : NULL;
}
*/
import "C"

import (
	"slices"
	"unsafe"
)

// IsPlaylist reports whether FFmpeg would go on from the file at an absolute
// path to others, which its content lists or its name matches.
func IsPlaylist(path string) bool {
	captureLog()
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	return slices.Contains([]string{"hls", "dash", "imf", "concat", "vobsub", "pattern"}, C.GoString(C.format_of(name)))
}
