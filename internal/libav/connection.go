package libav

/*
#include <stdatomic.h>
#include <stdlib.h>
#include <libavformat/avformat.h>

static int is_raised(void *flag) { return atomic_load((atomic_int *)flag); }
static void *new_flag(void) { return calloc(1, sizeof(atomic_int)); }
static void raise_flag(void *flag) { atomic_store((atomic_int *)flag, 1); }

static int open_stream(AVFormatContext **format, const char *name, void *stop) {
	*format = avformat_alloc_context();
	(*format)->interrupt_callback = (AVIOInterruptCB){is_raised, stop};
	(*format)->fps_probe_size = 0; // the frames' times tell the rate
	AVDictionary *options = NULL;
	av_dict_set(&options, "rtsp_flags", "prefer_tcp", 0); // UDP loses packets
	av_dict_set(&options, "allowed_media_types", "video", 0);
	av_dict_set(&options, "tls_verify", "1", 0);
	int status = avformat_open_input(format, name, NULL, &options);
	av_dict_free(&options);
	return status;
}
*/
import "C"

import (
	"context"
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

// A connection receives a stream's packets on a goroutine of its own, which
// notes when each arrives, and which nobody need wait for if it is stuck in a read.
type connection struct {
	track    int
	opened   chan error
	demuxer  *demuxer // set before opened is sent to
	finite   bool     // likewise: the input has a length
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

func connect(name string, track int) *connection {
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
		if err := c.open(name, stop); err != nil {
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

func (c *connection) open(name string, stop unsafe.Pointer) (err error) {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	var format *C.AVFormatContext
	if status := C.open_stream(&format, text, stop); status == C.AVERROR_INVALIDDATA || status == C.AVERROR_EOF {
		return errNotVideo
	} else if status < 0 {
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
