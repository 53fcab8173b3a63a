// Package separate turns frames into masks and backgrounds. It closes the loop
// between the low-rank model, which gives each frame's background, and the
// masks, which say what the model may learn from.
package separate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/mask"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// BatchSize frames are judged at once against the same model. It is fixed, so
// that masks do not depend on the number of cores.
const BatchSize = 8

// A Separator follows one video.
type Separator struct {
	options Options
	info    frames.Info
	grid    *picture.Grid
	region  region
	// stride is the number of frames from one column of the window to the next.
	stride  int
	workers []worker
	scene   *scene
	next    int // the index of the next frame

	spareResults  pool[Result]
	sparePictures pool[picture.Picture]
}

// A worker is one core's scratch space.
type worker struct {
	judge  *mask.Judge
	search align.Search
	scores []float32
}

// New prepares for a video.
func New(info frames.Info, options Options) (*Separator, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if min(info.Width, info.Height) < smallestSide {
		return nil, fmt.Errorf("frames are %dx%d: they must be at least %d pixels each way", info.Width, info.Height, smallestSide)
	}
	if options.Region != nil && len(options.Region) != info.Width*info.Height {
		return nil, fmt.Errorf("the region has %d pixels, and frames are %dx%d", len(options.Region), info.Width, info.Height)
	}
	options = options.withDefaults(info)
	s := &Separator{
		options: options, info: info,
		grid:    picture.NewGrid(info.Width, info.Height, int(math.Round(1/options.Scale))),
		stride:  (options.Window + columnsPerWindow - 1) / columnsPerWindow,
		workers: make([]worker, min(parallel.Workers(options.Solver.Threads), BatchSize)),
	}
	if s.pixels() > align.MostPixels {
		return nil, fmt.Errorf("scale is %.3g: at most %d pixels a frame can be analysed", options.Scale, align.MostPixels)
	}
	s.region = newRegion(s.grid, options.Region)
	for i := range s.workers {
		s.workers[i] = worker{judge: mask.NewJudge(options.Sensitivity), scores: make([]float32, s.pixels())}
	}
	return s, nil
}

// pixels counts those of the analysis.
func (s *Separator) pixels() int { return s.grid.Width * s.grid.Height }

// Settings are the options with their defaults filled in.
func (s *Separator) Settings() Options { return s.options }

// each does something for every result, on all cores.
func (s *Separator) each(results []*Result, do func(w *worker, i int, r *Result)) {
	// The last is often a column, which takes longest.
	parallel.For(len(s.workers), len(results), func(w, fromEnd int) {
		i := len(results) - 1 - fromEnd
		do(&s.workers[w], i, results[i])
	})
}

// Split takes the next BatchSize frames, or fewer at the end. Without a Survey
// the model starts from the first batch.
//
// It delivers the results before it learns from them, so that other cores have
// work meanwhile. It needs them, and the last frame, until it returns.
func (s *Separator) Split(ctx context.Context, batch []*frames.Frame, deliver func([]*Result)) error {
	results := make([]*Result, len(batch))
	for i, frame := range batch {
		results[i] = s.newResult(s.next, frame.Time)
		results[i].view.Scores = slices.Grow(results[i].view.Scores[:0], s.pixels())[:s.pixels()]
		s.next++
	}
	cut := 0
	if s.scene != nil {
		s.each(results, func(w *worker, i int, r *Result) {
			r.load(batch[i])
			s.scene.locate(w, r)
			s.scene.examine(w, r)
			if !s.scene.isColumn(r) && i < len(results)-1 {
				r.dropPictures()
			}
		})
		cut = s.scene.findCut(results)
	}
	restarted := cut < len(results)
	if restarted {
		if err := s.restart(ctx, results[cut:], batch[cut:]); err != nil {
			return err
		}
	}
	for _, r := range results {
		r.Still = r.Still || r.index%s.options.Window == 0
		defer r.dropPictures()
	}
	deliver(results)
	if restarted {
		return nil
	}
	return s.scene.learn(ctx, results, batch[len(batch)-1])
}

// restart begins a new scene with some frames, and judges them by it.
func (s *Separator) restart(ctx context.Context, results []*Result, batch []*frames.Frame) error {
	for i, r := range results {
		r.load(batch[i])
	}
	if err := s.start(ctx, results, batch); err != nil {
		return err
	}
	s.each(results, func(w *worker, _ int, r *Result) { s.scene.examine(w, r) })
	results[0].Still = true
	return nil
}
