package libav

/*
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>

static int is_raised(void *flag) { return atomic_load((atomic_int *)flag); }
static void *new_flag(void) { return calloc(1, sizeof(atomic_int)); }
static void raise_flag(void *flag) { atomic_store((atomic_int *)flag, 1); }

char *routeAddress(uintptr_t route, char *address);

static int (*_Atomic open_directly)(AVFormatContext *, AVIOContext **, const char *, int, AVDictionary **);

// open_routed opens the stream's own address, and each one that a playlist names.
static int open_routed(AVFormatContext *format, AVIOContext **io, const char *address, int flags, AVDictionary **options) {
	AVDictionary *none = NULL;
	if (!options) options = &none;
	char *routed = routeAddress((uintptr_t)format->opaque, (char *)address);
	// What goes to the relay is not encrypted yet, so a proxy from the environment must not get it.
	if (strstr(routed, "127.0.0.1:")) av_dict_set(options, "http_proxy", "none", 0);
	av_dict_set(options, "tls_verify", "1", 0); // FFmpeg itself follows a redirection from http://
	int status = open_directly(format, io, routed, flags, options);
	free(routed);
	av_dict_free(&none);
	return status;
}

// routable_formats lists every demuxer but DASH's, which makes connections of its own.
static char *routable_formats(void) {
	AVBPrint list;
	av_bprint_init(&list, 0, AV_BPRINT_SIZE_UNLIMITED);
	void *place = NULL;
	for (const AVInputFormat *format; (format = av_demuxer_iterate(&place));)
		if (strcmp(format->name, "dash")) av_bprintf(&list, "%s,", format->name);
	char *text = NULL;
	av_bprint_finalize(&list, &text);
	return text;
}

static int open_stream(AVFormatContext **format, char *name, void *stop, uintptr_t route) {
	*format = avformat_alloc_context();
	(*format)->interrupt_callback = (AVIOInterruptCB){is_raised, stop};
	(*format)->fps_probe_size = 0; // the frames' times tell the rate
	open_directly = (*format)->io_open;
	(*format)->io_open = open_routed;
	(*format)->opaque = (void *)route;
	AVDictionary *options = NULL;
	av_dict_set(&options, "format_whitelist", routable_formats(), AV_DICT_DONT_STRDUP_VAL);
	av_dict_set(&options, "http_persistent", "0", 0); // or HLS would bypass open_routed
	av_dict_set(&options, "rtsp_flags", "prefer_tcp", 0); // UDP loses packets
	av_dict_set(&options, "allowed_media_types", "video", 0);
	// RTSP does not use io_open, and checks no certificate.
	if (av_strstart(name, "rtsp", NULL)) av_dict_set(&options, "protocol_blacklist", "tls", 0);
	char *routed = av_strstart(name, "rtsps:", NULL) ? routeAddress(route, name) : NULL;
	if (routed) av_dict_set(&options, "rtsp_transport", "tcp", 0);
	int status = avformat_open_input(format, routed ? routed : name, NULL, &options);
	free(routed);
	av_dict_free(&options);
	return status;
}
*/
import "C"

import (
	"context"
	"errors"
	"fmt"
	"runtime/cgo"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sync/semaphore"
)

// The most that a connection holds of what has arrived.
const (
	queuedPackets = 1024
	queuedBytes   = 64 << 20
)

// A connection receives a stream's packets on a goroutine of its own. That way
// each packet's time of arrival is known, and a blocked read holds up no one.
type connection struct {
	track    int
	opened   chan error
	demuxer  *demuxer // set before opened is sent to
	finite   bool     // the input has a length; also set before opened is sent to
	arrivals chan arrival
	room     *semaphore.Weighted
	endedOK  bool // set before arrivals is closed
	// close hands the demuxer back to the goroutine, which frees it.
	close func()
}

type arrival struct {
	packet *C.AVPacket
	sound  bool
	at     time.Time
	weight int64
}

func connect(name string, track int, route func(string) string) *connection {
	captureLog()
	ctx, cancel := context.WithCancel(context.Background())
	stop := C.new_flag()
	c := &connection{
		track:  track,
		opened: make(chan error, 1), arrivals: make(chan arrival, queuedPackets), room: semaphore.NewWeighted(queuedBytes),
		close: func() {
			C.raise_flag(stop)
			cancel()
		},
	}
	go func() {
		defer C.free(stop)
		handle := cgo.NewHandle(route)
		defer handle.Delete()
		if err := c.open(name, stop, handle); err != nil {
			c.opened <- err
			<-ctx.Done()
			return
		}
		reader := *c.demuxer
		reader.packet = nil
		c.opened <- nil
		c.receive(ctx, &reader)
		<-ctx.Done()
		for left := range c.arrivals {
			freePacket(left.packet)
		}
		c.demuxer.close()
	}()
	return c
}

// ErrDenied says that a server wants another user name or password.
var ErrDenied = errors.New("access is denied")

func (c *connection) open(name string, stop unsafe.Pointer, route cgo.Handle) (err error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	var format *C.AVFormatContext
	switch status := C.open_stream(&format, text, stop, C.uintptr_t(route)); {
	case status == C.AVERROR_INVALIDDATA || status == C.AVERROR_EOF:
		return errNotVideo
	case status == C.AVERROR_HTTP_UNAUTHORIZED || status == C.AVERROR_HTTP_FORBIDDEN:
		return fmt.Errorf("%w: %w", ErrDenied, check(status))
	case status == -C.EINVAL:
		return fmt.Errorf("%w; note that DASH and a redirection to rtsps are refused, as their certificates cannot be checked", check(status))
	case status < 0:
		return check(status)
	}
	if c.demuxer, err = newDemuxer(format, c.track); err == nil {
		c.finite = c.demuxer.hasLength()
	}
	return err
}

// hasLength tells a recording from a live stream. A live playlist has a size
// too, and a live MP4 the duration of its first fragment.
func (d *demuxer) hasLength() bool {
	kind := C.GoString(d.format.iformat.name)
	sized := d.format.pb != nil && C.avio_size(d.format.pb) > 0 && kind != "hls"
	fragmented := strings.Contains(kind, "mp4") && d.stream.nb_frames == 0
	return sized || d.count(1000) > 0 && !fragmented
}

func (c *connection) receive(ctx context.Context, reader *demuxer) {
	defer close(c.arrivals)
	for {
		reader.packet = C.av_packet_alloc()
		ok, sound := reader.read()
		next := arrival{reader.packet, sound, time.Now(), min(int64(reader.packet.size), queuedBytes)}
		if c.endedOK = sound; ok && c.room.Acquire(ctx, next.weight) == nil {
			select {
			case c.arrivals <- next:
				continue
			case <-ctx.Done():
			}
		}
		freePacket(next.packet)
		return
	}
}

// take moves an arrival's data into the demuxer's own packet.
func (c *connection) take(a arrival) {
	C.av_packet_unref(c.demuxer.packet)
	C.av_packet_move_ref(c.demuxer.packet, a.packet)
	freePacket(a.packet)
	c.room.Release(a.weight)
}

func freePacket(packet *C.AVPacket) { C.av_packet_free(&packet) }
