package libav

/*
#cgo pkg-config: libavformat libavcodec libavutil libswscale
#include <stdatomic.h>
#include <string.h>
#include <libavutil/log.h>

static atomic_long unwatched_errors;
static _Thread_local int watching, watched_errors;
static _Thread_local void *subject; // if set, only errors about it are counted

static void count_error(void *context, int level, const char *format, va_list args) {
	// Sound files from ordinary cameras draw these, about metadata and padding.
	static const char *const harmless[] = {"SEI", "APP", "EOI", "VUI", "overread", "mmco"};
	if (level > AV_LOG_ERROR) return;
	for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
		if (strstr(format, harmless[i])) return;
	if (watching) watched_errors += !subject || context == subject;
	else unwatched_errors++;
}

static void capture_log(void) { av_log_set_callback(count_error); }
static long count_unwatched(void) { return unwatched_errors; }

static void start_watching(void *context) {
	subject = context;
	watching = 1;
	watched_errors = 0;
}

static int stop_watching(void) {
	watching = 0;
	return watched_errors;
}
*/
import "C"

import (
	"runtime"
	"unsafe"
)

// captureLog makes FFmpeg count its errors in place of printing them, for the
// whole process. Call it again after OpenCV has opened a file, since OpenCV can
// install a logger of its own.
func captureLog() { C.capture_log() }

// unwatchedErrors counts the errors that FFmpeg has logged outside watch: in
// OpenCV, or on a codec's own threads. They may be about any file.
func unwatchedErrors() int64 { return int64(C.count_unwatched()) }

// watch makes a call into FFmpeg, and reports whether that call logged an error
// about subject or, if that is nil, about anything.
func watch(subject unsafe.Pointer, call func() C.int) (status C.int, complained bool) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	C.start_watching(subject)
	status = call()
	return status, C.stop_watching() > 0
}
