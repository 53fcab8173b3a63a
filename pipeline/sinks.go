package pipeline

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/pngfile"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A sink writes one output.
type sink struct {
	name string // its key in a checkpoint
	// writers share the items between them, so only a lone one sees all in order.
	writers    []func(*item) error
	needsFrame bool
	// checkpoint, which may be nil, is called when every item so far has been
	// written and none later. Given its result, the sink opens at that point
	// again, even if it has been closed since, until discardJournals is called.
	// A lossy video has an unbroken run's pixels if it is called at the same frames.
	checkpoint func() (json.RawMessage, error)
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
	open  opener // nil if another row's sink writes these files
}

// An opener's path is its kind's files in the output folder, and saved is what
// the sink's checkpoint returned, or nil.
type opener func(r *run, path string, saved json.RawMessage) (*sink, error)

var outputKinds = []outputKind{
	{Masks, "masks/" + maskNames, openMasks},
	{Masks, "times.csv", openTimes},
	{Stills, "stills/bg#.png", openStills},
	{Background, "background.mp4", videoOf(drawBackground, false)},
	{Foreground, "foreground.mp4", videoOf(drawForeground, true)},
	{Overlay, "overlay.mp4", videoOf(drawOverlay, true)},
	{MaskVideo, "masks.mkv", openMaskVideo},
	{BackgroundFrames, "backgrounds/bg#.png", openBackgroundFrames},
	{Events, "events.json", openEvents},
	{Events, "events.csv", nil},
	{Snapshots, snapshotNames, nil},
	{Clips, clipNames, openClips},
	{Report, "report.html", openReport},
}

const (
	maskNames     = "bin#.png"
	snapshotNames = "snapshots/event#.jpg"
	clipNames     = "clips/event#.mp4"
)

func (o Options) saves(name Output) bool { return slices.Contains(o.Save, name) }

// opens reports whether a run has a kind's sink.
func (o Options) opens(kind outputKind) bool {
	return kind.open != nil && (o.saves(kind.name) || kind.name == Events && (o.OnEvent != nil || o.saves(Snapshots)))
}

// openSinks returns, even with an error, the sinks that must be finished.
func (r *run) openSinks() (sinks []*sink, err error) {
	for _, kind := range r.options.kinds() {
		if !r.options.opens(kind) {
			continue
		}
		path := filepath.Join(r.options.Dir, kind.files)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return sinks, err
		}
		s, err := kind.open(r, path, r.saved[kind.files])
		if err != nil {
			return sinks, err
		}
		s.name = kind.files
		sinks = append(sinks, s)
	}
	return sinks, nil
}

// numberedPath puts a frame's number in place of the last "#" in pattern.
func numberedPath(pattern string, number int) string {
	at := strings.LastIndexByte(pattern, '#')
	return fmt.Sprintf("%s%06d%s", pattern[:at], number, pattern[at+1:])
}

func openMasks(r *run, pattern string, _ json.RawMessage) (*sink, error) {
	info, s := r.source.Info(), new(sink)
	for range r.pictureWriters() {
		encoder := pngfile.NewMasks(info.Width, info.Height)
		s.writers = append(s.writers, func(it *item) error {
			return output.WriteFile(numberedPath(pattern, it.number), encoder.Encode(it.result.Runs()))
		})
	}
	return s, nil
}

func openStills(r *run, pattern string, _ json.RawMessage) (*sink, error) {
	write := backgroundWriter(r, pattern)
	return &sink{writers: []func(*item) error{func(it *item) error {
		if !it.result.StartsWindow() {
			return nil
		}
		return write(it)
	}}}, nil
}

func openBackgroundFrames(r *run, pattern string, _ json.RawMessage) (*sink, error) {
	s := new(sink)
	for range r.pictureWriters() {
		s.writers = append(s.writers, backgroundWriter(r, pattern))
	}
	return s, nil
}

func backgroundWriter(r *run, pattern string) func(*item) error {
	info := r.source.Info()
	pix, encoder := make([]byte, 3*info.Width*info.Height), pngfile.NewPictures(info.Width, info.Height)
	return func(it *item) error {
		it.result.DrawBackground(pix)
		return output.WriteFile(numberedPath(pattern, it.number), encoder.Encode(pix))
	}
}

func (r *run) pictureWriters() int {
	return min(parallel.Workers(r.options.Solver.Threads), subtract.BatchSize)
}
