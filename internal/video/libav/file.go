// Package libav is the calls into FFmpeg. It describes a video file, tells
// whether OpenCV reads it rightly, and decodes the files that OpenCV does not,
// as well as streams. It gives every frame its true time and finds where data
// is damaged or missing, which OpenCV does not tell. It also writes video.
package libav

/*
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

static int is_interlaced(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
	return frame->flags & AV_FRAME_FLAG_INTERLACED;
#else
	return frame->interlaced_frame;
#endif
}
*/
import "C"

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// FileOptions adjust Describe.
type FileOptions struct {
	// Track picks a video track, from 1; 0 is the first.
	Track int
	// FPS serves if the file has no rate.
	FPS float64
	// CheckSize can refuse a file from its header, before anything is decoded.
	CheckSize func(width, height int) error
}

// A File describes one video track of a file. It holds nothing open.
type File struct {
	// Width and Height are those of the first picture, as it is stored.
	Width, Height int
	Orientation   Orientation
	// PixelAspect is the width of an upright picture's pixel over its height.
	PixelAspect float64
	FPS         float64
	// Count estimates the number of frames; 0 is unknown.
	Count int
	// Tracks is the number of video tracks.
	Tracks int

	path    string
	track   int
	header  header
	format  pictureFormat
	grey    deepGrey
	plain   bool // nothing found so far keeps it from OpenCV
	scanned bool
	index
}

// Describe reads the file at an absolute path as far as its first picture.
func Describe(path string, options FileOptions) (*File, error) {
	captureLog()
	h, err := readHeader(path)
	if err != nil {
		return nil, err
	}
	source, err := openTrack(path, options.Track)
	if errors.Is(err, errNotVideo) && h.isMP4() {
		return nil, errors.New("the MP4 index (moov) is missing or damaged, as when a recording is not closed")
	} else if err != nil {
		return nil, err
	}
	defer source.close()
	if err := options.CheckSize(int(source.codec.width), int(source.codec.height)); err != nil {
		return nil, err
	}
	d, err := newDecoder(source, 0, 0)
	if err != nil {
		return nil, err
	}
	defer d.close()
	stamps, err := d.readStart()
	if err != nil {
		return nil, err
	}
	f := &File{
		Width: int(d.frame.width), Height: int(d.frame.height), Orientation: d.orientation(), PixelAspect: d.pixelAspect(d.frame),
		FPS: cmp.Or(frameRate(d.statedRate(), stamps), options.FPS), Tracks: d.tracks,
		path: path, track: options.Track, header: h, format: formatOf(d.frame),
	}
	f.Count, f.plain = source.count(f.FPS), !h.isCutAVI() && d.startsPlainly(stamps)
	if err = options.CheckSize(f.Width, f.Height); err == nil && f.format.isDeepGrey() {
		d.width, d.height = f.Width, f.Height
		f.grey = d.surveyGrey(float64(f.Count) / f.FPS)
	}
	return f, err
}

// readStart decodes the first picture, and returns the first packets' timestamps.
func (d *decoder) readStart() (stamps []time.Duration, err error) {
	d.inferStamps()
	d.pull = func() (ok, sound bool) {
		if ok, sound = d.read(); ok && d.isShown() && len(stamps) < lookAhead {
			stamps = append(stamps, d.packetStamp())
		}
		return ok, sound
	}
	_, ok := d.next()
	switch {
	case ok:
	case len(d.faults) > 0:
		return nil, fmt.Errorf("no frame can be decoded: %s", d.faults[0].Cause)
	case d.isLeading():
		return nil, errors.New("no frame can be decoded: there is no key frame")
	case d.cut:
		return nil, fmt.Errorf("no frame can be decoded: %s", causeCut)
	default:
		return nil, errors.New("no frame can be decoded: the video is empty")
	}
	for ok && len(stamps) < lookAhead {
		ok, _ = d.pull()
	}
	d.pull = d.read
	return stamps, nil
}

// startsPlainly reports whether every OpenCV from 4.6 on reads the first
// picture rightly, given the first packets' timestamps.
func (d *decoder) startsPlainly(stamps []time.Duration) bool {
	switch {
	case !formatOf(d.frame).isPlain(): // older ones ignore the tags, and all cut grey to 8 bits
	case C.is_interlaced(d.frame) != 0: // 4.13 gives black pictures
	case int(d.stream.index) != slices.IndexFunc(d.streams(), isVideo): // it takes the first, even a cover picture
	case len(d.faults) > 0 || d.leading.frames > 0 || len(stamps) == 0:
	default: // unless an open GOP has lost its first frames, whose timestamps would go to others
		return d.frame.pts == C.AV_NOPTS_VALUE || d.stamp(d.frame.pts) == slices.Min(stamps)
	}
	return false
}

// SuitsOpenCV reports whether OpenCV will read the file rightly. It cannot be
// trusted with a damaged container, and turns a change of size or pixel format
// into garbage or a crash, so the first call reads through the packets. It stops
// where enough says that no frame is wanted beyond a number or a time.
func (f *File) SuitsOpenCV(ctx context.Context, enough func(frames int, at time.Duration) bool) bool {
	if f.scanned {
		return f.plain
	}
	d, err := openTrack(f.path, f.track)
	if err != nil {
		return false
	}
	defer d.close()
	if f.scanned = true; d.timed { // a bare stream has no container to check
		f.index = d.scan(ctx, f.format.layout, enough)
	}
	// OpenCV stops at the header's count, which may be that of an MP4's first fragment.
	stated := int(d.stream.nb_frames)
	f.plain = f.plain && f.stamps != nil && (stated == 0 || stated >= len(f.stamps))
	return f.plain
}

// openDecoder returns a decoder that owns its demuxer. It runs on so many
// threads, or with 0 on every core.
func (f *File) openDecoder(threads int) (*decoder, error) {
	source, err := openTrack(f.path, f.track)
	if err != nil {
		return nil, err
	}
	source.codec.thread_count = C.int(threads)
	d, err := newDecoder(source, f.Width, f.Height)
	if err != nil {
		source.close()
		return nil, err
	}
	d.grey = f.grey
	return d, nil
}
