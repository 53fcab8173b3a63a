package frames

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// A reader steps through one input, and decodes only the frames asked for.
type reader interface {
	Info() Info
	// next moves to the next frame, or returns io.EOF.
	next() (number int, at time.Duration, err error)
	// load gives that frame's pixels, or errLeftOut once it has reported why not.
	load(pix []byte) error
	Close() error
}

var errLeftOut = errors.New("the frame is left out")

// A Bookmark is the place of a frame in a Recording.
type Bookmark struct {
	// Part is the index of the frame's input, and First and Start are the number
	// and the time of that input's first frame.
	Part  int           `json:"part"`
	First int           `json:"first"`
	Start time.Duration `json:"start"`
	// Number and Time are the frame's own.
	Number int           `json:"number"`
	Time   time.Duration `json:"time"`
}

// A Recording is a Source of the chosen frames of one input, or of several in a
// row. Each input's numbers and times carry on from the one before.
type Recording struct {
	ctx     context.Context
	paths   []string
	options Options
	info    Info
	reader  reader
	stream  *stream // the reader, if it is one
	mark    Bookmark
	last    videoFile // the one last opened
	// shift turns the reader's numbers into the recording's, once it has begun.
	shift int
	begun bool
	held  bool // the reader's frame is yet to be handed out
	ended bool
	quiet bool // damage has been reported before
}

// OpenRecording is Open for several inputs in a row, and with a context that
// ends any wait, in this call or a later one.
//
// Of several inputs, one that is unreadable or not of the first one's size is
// reported as Damage and left out.
func OpenRecording(ctx context.Context, paths []string, options Options) (*Recording, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if len(paths) == 0 || len(paths) > 1 && slices.ContainsFunc(paths, IsStream) {
		return nil, errors.New("the input must be one stream, or one or more files and folders")
	}
	r := &Recording{ctx: ctx, paths: paths, options: options.withDefaults()}
	if err := r.start(); err != nil {
		return nil, err
	}
	r.stream, _ = r.reader.(*stream)
	return r, nil
}

func (r *Recording) start() error {
	r.mark, r.info, r.ended = Bookmark{First: 1}, Info{}, false
	err := r.openFrom(0)
	if err == nil {
		err = r.findStart()
	}
	if err != nil {
		r.Close()
	}
	return err
}

// Rewind goes back to the first chosen frame, and will report damage anew.
func (r *Recording) Rewind() error {
	if r.stream != nil {
		return errors.New("a stream cannot be read twice")
	}
	return r.start()
}

func (r *Recording) findStart() error {
	whole, span := r.info, r.options.Span
	for _, path := range r.paths[r.mark.Part+1:] {
		if later, err := openReader(r.ctx, path, Options{FPS: r.options.FPS, Track: r.options.Track}.withDefaults(), new(videoFile)); err == nil {
			whole.Count += later.Info().Count
			later.Close()
		}
	}
	if err := checkStep(span.Step, whole.FPS); err != nil {
		return err
	}
	err := r.move()
	r.info, r.held = span.narrow(whole, r.mark.First), true
	for err == nil && span.startsAfter(r.mark.Number, r.mark.Time) {
		err = r.move()
	}
	switch name := Redact(r.paths[r.mark.Part]); {
	case !errors.Is(err, io.EOF):
		return err
	case r.ended:
		return fmt.Errorf("%s: no frame lies between start %v and end %v", name, span.Start, span.End)
	default:
		return fmt.Errorf("%s: start is %v, but the last frame is %d, at %.2f s", name, span.Start, r.mark.Number, r.mark.Time.Seconds())
	}
}

// openFrom opens the first input that will do, from an index on. Its error is
// that of the last one.
func (r *Recording) openFrom(part int) (err error) {
	r.Close()
	for ; part < len(r.paths); part++ {
		r.mark.Part, r.begun, r.shift = part, false, r.mark.First-1
		if err = r.openPart(); err == nil || r.ctx.Err() != nil || len(r.paths) == 1 {
			return err
		}
		r.report(Damage{r.mark.First, r.mark.Start, fmt.Sprintf("left out %v", err)})
	}
	return err
}

func (r *Recording) openPart() error {
	path, options := r.paths[r.mark.Part], r.options
	options.OnDamage = func(d Damage) {
		r.report(Damage{d.Frame + r.shift, d.Time + r.mark.Start, r.inPart(d.Cause, path)})
	}
	opened, err := openReader(r.ctx, path, options, &r.last)
	if err != nil {
		return err
	}
	if info := opened.Info(); options.Track > max(info.Tracks, 1) {
		opened.Close()
		return fmt.Errorf("%s: track is %d, but the input has no tracks to pick from", Redact(path), options.Track)
	} else if r.info.Width == 0 {
		r.info = info
	} else if info.Width != r.info.Width || info.Height != r.info.Height {
		opened.Close()
		return fmt.Errorf("%s: it is %dx%d, not %dx%d", path, info.Width, info.Height, r.info.Width, r.info.Height)
	}
	r.reader = opened
	r.reportOtherTracks(path)
	return nil
}

// reportOtherTracks holds for any span, since a whole camera may go unwatched.
func (r *Recording) reportOtherTracks(path string) {
	if tracks := r.reader.Info().Tracks; tracks > 1 && r.options.Track == 0 && !r.quiet {
		cause := fmt.Sprintf("only the first of %d video tracks is read (--track picks one)", tracks)
		r.options.OnDamage(Damage{r.mark.First, r.mark.Start, r.inPart(cause, path)})
	}
}

// inPart names the input, if there are several.
func (r *Recording) inPart(cause, path string) string {
	if len(r.paths) > 1 {
		return cause + " in " + path
	}
	return cause
}

func (r *Recording) report(d Damage) {
	if span := r.options.Span; !r.quiet && !span.startsAfter(d.Frame, d.Time) && !span.endsBefore(d.Frame, d.Time) {
		r.options.OnDamage(d)
	}
}

// move goes on by one frame of the input, chosen or not.
func (r *Recording) move() error {
	for !r.ended && r.reader != nil && r.ctx.Err() == nil {
		number, at, err := r.reader.next()
		if errors.Is(err, io.EOF) && r.mark.Part+1 < len(r.paths) {
			r.mark.First, r.mark.Start = r.mark.Number+1, r.mark.Time+period(r.reader.Info().FPS)
			_ = r.openFrom(r.mark.Part + 1) // it reports each failure as damage
			continue
		} else if err != nil {
			return err
		}
		if !r.begun && r.mark.Part == 0 {
			r.mark.First = number
		}
		if !r.begun {
			r.shift, r.begun = r.mark.First-number, true
		}
		r.mark.Number, r.mark.Time = number+r.shift, at+r.mark.Start
		if r.ended = r.options.Span.endsBefore(r.mark.Number, r.mark.Time); !r.ended {
			return nil
		}
	}
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	return io.EOF
}

func period(fps float64) time.Duration { return time.Duration(float64(time.Second) / fps) }

// Info describes the chosen frames: a Step lowers the rate.
func (r *Recording) Info() Info { return r.info }

// Skip passes over the next frame.
func (r *Recording) Skip() (err error) {
	if r.held {
		r.held = false
		return nil
	}
	for i := 0; i < r.options.Span.Step && err == nil; i++ {
		err = r.move()
	}
	return err
}

// Read decodes the next frame into dst, or returns io.EOF.
func (r *Recording) Read(dst *Frame) error {
	for {
		if err := r.Skip(); err != nil {
			return err
		}
		dst.reset(r.info, r.mark.Number, r.mark.Time)
		if err := r.reader.load(dst.Pix); !errors.Is(err, errLeftOut) {
			return err
		}
	}
}

// Bookmark returns the place of the frame last read.
func (r *Recording) Bookmark() Bookmark { return r.mark }

// Resume brings a Recording that has just been opened to where one of the same
// inputs and options stood after reading the marked frame. It decodes that
// frame's file from the beginning, since seeking in video is not exact.
func (r *Recording) Resume(mark Bookmark) (err error) {
	r.held, r.quiet = false, true
	defer func() { r.quiet = false }()
	if mark.Part > r.mark.Part && mark.Part < len(r.paths) {
		r.mark.First, r.mark.Start = mark.First, mark.Start
		err = r.openFrom(mark.Part)
	}
	for err == nil && r.mark.Number < mark.Number {
		err = r.move()
	}
	if errors.Is(err, io.EOF) || err == nil && (r.mark.Part != mark.Part || r.mark.First != mark.First || r.mark.Number != mark.Number) {
		return fmt.Errorf("the input no longer has frame %d at %.2f s", mark.Number, mark.Time.Seconds())
	}
	// Decoders differ on the times in an irregular file, so these go on from the mark's.
	r.mark.Start, r.mark.Time = r.mark.Start+mark.Time-r.mark.Time, mark.Time
	return err
}

// Close releases the input that is open.
func (r *Recording) Close() (err error) {
	if r.reader != nil {
		err, r.reader = r.reader.Close(), nil
	}
	return err
}
