package libav

/*
#cgo pkg-config: libavformat libavcodec libavutil libswscale
#include <stdatomic.h>
#include <string.h>
#include <libavutil/log.h>

static atomic_long complaints;
static _Thread_local long complaints_here;
static _Thread_local void *subject; // if set, complaints_here are only those about it

static void count_complaint(void *context, int level, const char *format, va_list args) {
	// Sound files from ordinary cameras draw these, about metadata and padding.
	static const char *const harmless[] = {"SEI", "APP", "EOI", "VUI", "overread", "mmco"};
	if (level > AV_LOG_ERROR) return;
	for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
		if (strstr(format, harmless[i])) return;
	complaints++;
	complaints_here += !subject || context == subject;
}

static void capture_log(void) { av_log_set_callback(count_complaint); }
static long all_complaints(void) { return complaints; }

static long listen_to(void *context) {
	subject = context;
	return complaints_here;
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

// complaints counts the errors that FFmpeg has logged, about any file.
func complaints() int64 { return int64(C.all_complaints()) }

// watch makes a call into FFmpeg, and reports whether that call logged an error
// about subject or, if that is nil, about anything.
func watch(subject unsafe.Pointer, call func() C.int) (status C.int, complained bool) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := C.listen_to(subject)
	status = call()
	return status, C.listen_to(nil) != before
}
