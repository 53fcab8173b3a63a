package pipeline

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/bilevel"
	"github.com/bgsplit/bgsplit/internal/cv"
	"github.com/bgsplit/bgsplit/internal/libav"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/separate"
)

// A sink writes one output.
type sink struct {
	// writers share the items between them, so only a lone one sees all in order.
	writers    []func(*item) error
	needsFrame bool
	close      func() error // may be nil
}

func (s *sink) finish() error {
	if s.close == nil {
		return nil
	}
	return s.close()
}

// An outputKind is an Output's files, as patterns for output.Claim, and its sinks.
type outputKind struct {
	name  Output
	files string
	open  func(r *run, path string) (*sink, error) // path is files, in the output folder
}

// outputKinds has two rows for Masks: the pictures, and their times.
var outputKinds = []outputKind{
	{Masks, "masks/" + maskNames, openMasks},
	{Masks, "times.csv", openTimes},
	{Stills, "stills/bg#.png", openStills},
	{Background, "background.mp4", videoOf(drawBackground, false)},
	{Foreground, "foreground.mp4", videoOf(drawForeground, true)},
	{Overlay, "overlay.mp4", videoOf(drawOverlay, true)},
}

const maskNames = "bin#.png"

// openSinks returns, even with an error, the sinks that must be finished.
func (r *run) openSinks() (sinks []*sink, err error) {
	for _, kind := range r.options.kinds() {
		if !slices.Contains(r.options.Save, kind.name) {
			continue
		}
		path := filepath.Join(r.options.Dir, kind.files)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return sinks, err
		}
		s, err := kind.open(r, path)
		if err != nil {
			return sinks, err
		}
		sinks = append(sinks, s)
	}
	return sinks, nil
}

// numberedPath puts a frame's number in place of the last "#" in pattern.
func numberedPath(pattern string, number int) string {
	at := strings.LastIndexByte(pattern, '#')
	return fmt.Sprintf("%s%06d%s", pattern[:at], number, pattern[at+1:])
}

func openMasks(r *run, pattern string) (*sink, error) {
	info, s := r.source.Info(), new(sink)
	for range min(parallel.Workers(r.options.Solver.Threads), separate.BatchSize) {
		mask, encoder := make([]byte, info.Width*info.Height), bilevel.NewEncoder(info.Width, info.Height)
		s.writers = append(s.writers, func(it *item) error {
			it.result.Mask(mask)
			return output.WriteFile(numberedPath(pattern, it.number), encoder.Encode(mask))
		})
	}
	return s, nil
}

func openStills(r *run, pattern string) (*sink, error) {
	info := r.source.Info()
	pix := make([]byte, 3*info.Width*info.Height)
	write := func(it *item) error {
		if !it.result.Still {
			return nil
		}
		it.result.Background(pix)
		file, err := cv.EncodePNG(pix, info.Width, info.Height)
		if err != nil {
			return err
		}
		return output.WriteFile(numberedPath(pattern, it.number), file)
	}
	return &sink{writers: []func(*item) error{write}}, nil
}

// draftSink is the sink of one growing file, which gets its name when it has
// been closed, if nothing failed.
func draftSink(path string, write func(*item) error, closeDraft func() error) *sink {
	var failure error
	return &sink{
		writers: []func(*item) error{func(it *item) error {
			if failure = write(it); failure != nil {
				return output.Publish(path, failure)
			}
			return nil
		}},
		close: func() error { return output.Publish(path, cmp.Or(failure, closeDraft())) },
	}
}

func openTimes(_ *run, path string) (*sink, error) {
	file, err := os.Create(output.Draft(path))
	if err != nil {
		return nil, output.Publish(path, err)
	}
	rows := bufio.NewWriter(file)
	fmt.Fprintln(rows, "frame,seconds")
	write := func(it *item) error {
		_, err := fmt.Fprintf(rows, "%d,%.6f\n", it.number, it.time.Seconds())
		return err
	}
	return draftSink(path, write, func() error { return cmp.Or(rows.Flush(), file.Close()) }), nil
}

// videoOf returns the opener of a video whose frames draw paints.
func videoOf(draw func(*canvas, *item), needsFrame bool) func(*run, string) (*sink, error) {
	return func(r *run, path string) (*sink, error) {
		info := r.source.Info()
		encoder, err := libav.NewEncoder(output.Draft(path), info.Width+info.Width%2, info.Height+info.Height%2, info.FPS)
		if err != nil {
			return nil, output.Publish(path, err)
		}
		c, planar := newCanvas(info.Width, info.Height), cv.NewPlanar()
		write := func(it *item) error {
			draw(c, it)
			planes, err := planar.Convert(c.pix, c.width, c.height)
			if err != nil {
				return err
			}
			return encoder.Write(planes, it.time)
		}
		s := draftSink(path, write, func() error {
			planar.Close()
			return encoder.Close()
		})
		s.needsFrame = needsFrame
		return s, nil
	}
}
