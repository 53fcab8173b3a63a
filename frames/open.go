package frames

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// DefaultFPS is the frame rate of input that has none, unless Options gives one.
const DefaultFPS = 25

// The range of Options.FPS.
const minFPS, maxFPS = 1e-4, 1e4

// The largest frame that Open accepts.
const (
	MaxSide   = 16384
	MaxPixels = 8192 * 8192
)

// Options adjusts Open. The zero value is ready to use.
type Options struct {
	// FPS is the frame rate of input with none of its own, such as an image
	// folder; 0 means DefaultFPS. Any other value overrules the times of dated pictures.
	FPS float64
	// Span chooses the frames.
	Span Span
	// Track picks among a video's tracks, from 1. With 0 the first is read, and
	// any others are reported as Damage.
	Track int
	// Live applies to streams alone.
	Live LiveOptions
	// GiveUpAfter, if not 0, ends a live input that has been lost for so long.
	GiveUpAfter time.Duration
	// OnDamage, if set, is told of each part of the input that cannot be read
	// properly. The source carries on past it where it can. It is called from
	// within Open, Read and Skip.
	OnDamage func(Damage)
	// ByNumber takes a folder's pictures by rising number and at FPS, whatever
	// their dates say.
	ByNumber bool

	fpsGiven bool
}

// Damage is a part of the input that is lost or spoilt.
type Damage struct {
	// Frame and Time give the place, to within a few frames.
	Frame int
	Time  time.Duration
	Cause string
}

func (d Damage) String() string {
	return fmt.Sprintf("near frame %d (%.2f s): %s", d.Frame, d.Time.Seconds(), d.Cause)
}

// Validate reports an option that is out of range.
func (o Options) Validate() error {
	if inRange := o.FPS >= minFPS && o.FPS <= maxFPS; o.FPS != 0 && !inRange {
		return fmt.Errorf("fps is %g; it must be from 0.0001 to 10000", o.FPS)
	}
	if o.Track < 0 {
		return fmt.Errorf("track is %d; it must be above 0", o.Track)
	}
	return o.Span.validate()
}

func (o Options) withDefaults() Options {
	o.fpsGiven = o.FPS != 0
	o.FPS, o.Span.Step = cmp.Or(o.FPS, DefaultFPS), cmp.Or(o.Span.Step, 1)
	if o.OnDamage == nil {
		o.OnDamage = func(Damage) {}
	}
	return o
}

// Open opens a video file, a folder of numbered pictures, a TIFF stack or a
// stream (see IsStream), which has at least one readable frame if it succeeds.
// Frames come upright, as a player shows them.
//
// Opening a video takes over FFmpeg's log for the whole process, and silences it.
func Open(path string, options Options) (Source, error) {
	recording, err := OpenRecording(context.Background(), []string{path}, options)
	if err != nil {
		return nil, err
	}
	return recording, nil
}

// openReader uses and updates last, to save looking through a video twice.
func openReader(ctx context.Context, path string, options Options, last *videoFile) (opened reader, err error) {
	info, err := os.Stat(path)
	switch {
	case IsStream(path):
		opened, err = openStream(ctx, path, options)
	case err != nil:
		return nil, inputError(path, errors.Unwrap(err))
	case info.IsDir():
		return openFolder(path, options)
	case !info.Mode().IsRegular():
		err = errors.New("the device is not a camera")
	default:
		opened, err = openFile(ctx, path, options, last)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Redact(path), err)
	}
	return opened, nil
}

func openFile(ctx context.Context, path string, options Options, last *videoFile) (reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	if pages := tiffPages(file); countFrames(pages) > 1 {
		return openStack(path, pages, options)
	}
	if last.path != path {
		described, err := describeVideo(path, options)
		if err != nil {
			return nil, err
		}
		*last = described
	}
	return newVideo(ctx, *last, options)
}

var errTooLarge = fmt.Errorf("the limit is %d pixels a side and %d in all", MaxSide, MaxPixels)

func checkSize(width, height int) error {
	if width > MaxSide || height > MaxSide || width*height > MaxPixels {
		return fmt.Errorf("a frame of %dx%d is too large: %w", width, height, errTooLarge)
	}
	return nil
}

// reset makes f a frame of the source's size, with its pixels still to be set.
func (f *Frame) reset(info Info, number int, at time.Duration) {
	size := 3 * info.Width * info.Height
	if cap(f.Pix) < size {
		f.Pix = make([]byte, size)
	}
	*f = Frame{Number: number, Time: at, Width: info.Width, Height: info.Height, Pix: f.Pix[:size]}
}
