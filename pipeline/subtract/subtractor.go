package subtract

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/atlas"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/exact"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// BatchSize is the most frames that are classified at once against the same
// model. It is fixed, so that masks do not depend on the number of cores.
const BatchSize = 8

// largestTeam bounds the cores that share one frame, since its serial steps leave more idle.
const largestTeam = 4

// A Subtractor follows one video.
type Subtractor struct {
	options Options
	// grid is nil until the frames' size is known.
	grid   *picture.Grid
	region region
	// stride is the number of frames from one column of the window to the next.
	stride  int
	workers []worker
	team    *parallel.Team
	// At most one of these is set: for a camera at rest, for one on the move, and with Options.Exact.
	scene   *scene
	journey *journey
	window  *exact.Window
	// atlas is nil unless the camera has moved since the last cut; views are from before cuts.
	atlas   *atlas.Atlas
	views   []background.Estimate
	lookout lookout
	watcher mask.Watcher
	next    int // the index of the next frame
	timed   timedFrame

	spareAnalyses pool[analysis]
	sparePictures pool[picture.Picture]
}

// A timedFrame is the last frame that came with its time.
type timedFrame struct {
	index int
	time  time.Duration
}

// A worker is one core's scratch space.
type worker struct {
	team                 *parallel.Team // helps with a frame that comes alone; otherwise nil
	classifier, closer   *mask.Classifier
	closerPlanes         []float32
	search               align.Search
	flow                 align.Flow
	noise                background.Noise
	scores, warpedScores []float32
	warpedMarks          []uint8
	runs                 []int32
}

// New returns a Subtractor that has seen nothing.
func New(options Options) (*Subtractor, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	s := &Subtractor{options: options.withDefaults()}
	s.stride = (s.options.Window + columnsPerWindow - 1) / columnsPerWindow
	if options.Size != (image.Point{}) {
		if err := s.checkSize(options.Size); err != nil {
			return nil, err
		}
		s.setSize(options.Size)
	}
	return s, nil
}

// checkSize refuses frames of a size that cannot be used, or is not the one in use.
func (s *Subtractor) checkSize(size image.Point) error {
	if s.grid != nil && size != s.options.Size {
		return fmt.Errorf("the frame is %dx%d, and those before it were %dx%d", size.X, size.Y, s.options.Size.X, s.options.Size.Y)
	}
	return s.options.checkSize(size)
}

// setSize prepares for frames of a size that has been checked, the first time.
func (s *Subtractor) setSize(size image.Point) {
	if s.grid != nil {
		return
	}
	s.grid = picture.NewGrid(size.X, size.Y, s.options.factor(size))
	s.options.Size, s.options.Scale = size, 1/float64(s.grid.Factor)
	s.region = newRegion(s.grid, s.options.Region)
	s.workers = make([]worker, min(parallel.Workers(s.options.Solver.Threads), BatchSize))
	s.team = parallel.NewTeam(min(len(s.workers), largestTeam))
	for i := range s.workers {
		s.workers[i] = worker{
			classifier: mask.NewClassifier(s.options.Sensitivity, s.grid.Factor), closer: mask.NewClassifier(s.options.Sensitivity, 1),
			scores: make([]float32, s.pixels()), warpedScores: make([]float32, s.pixels()), warpedMarks: make([]uint8, s.pixels()),
		}
	}
}

// pixels counts those of the analysis.
func (s *Subtractor) pixels() int { return s.grid.Width * s.grid.Height }

// Options gives the options with their defaults filled in. Size and Scale may
// have to wait for the first frame.
func (s *Subtractor) Options() Options { return s.options }

// Batch is the most frames that are worked on at once: BatchSize or, with
// Options.Exact, half a window.
func (s *Subtractor) Batch() int {
	if s.options.Exact {
		return s.options.Window / 2
	}
	return BatchSize
}

// SetFrozen stops the model from learning, or lets it learn again.
func (s *Subtractor) SetFrozen(frozen bool) { s.options.Freeze = frozen }

// Apply finds the foreground of the video's next frame, and learns from it.
// A frame that is refused changes nothing.
func (s *Subtractor) Apply(ctx context.Context, frame image.Image) (*Result, error) {
	results, err := s.ApplyAll(ctx, []image.Image{frame})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// ApplyAll is Apply for several frames, which the cores share out. It is
// quickest with a multiple of BatchSize. The masks may differ slightly from
// Apply's, since the model learns only between batches.
func (s *Subtractor) ApplyAll(ctx context.Context, frames []image.Image) (results []*Result, err error) {
	err = s.ApplyFunc(ctx, frames, func(batch []*Result) { results = append(results, batch...) })
	return results, err
}

// ApplyFunc is ApplyAll that delivers each batch's results before it learns
// from them, so that other goroutines can use them meanwhile. Once a batch is
// delivered, only its last frame is still read.
func (s *Subtractor) ApplyFunc(ctx context.Context, frames []image.Image, deliver func([]*Result)) error {
	for images := range slices.Chunk(frames, s.Batch()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		batch := make([]frame, len(images))
		for i, img := range images {
			var err error
			if batch[i], err = s.accept(img); err != nil {
				return err
			}
		}
		apply := s.applyBatch
		if s.options.Exact {
			apply = s.applyExact
		}
		if err := apply(ctx, batch, deliver); err != nil {
			return err
		}
	}
	return nil
}

// A frame is an image that has been checked.
type frame struct {
	pixels picture.Raster
	origin image.Point
	time   *time.Duration // nil if it came without
}

func (s *Subtractor) accept(img image.Image) (f frame, err error) {
	switch timed := img.(type) {
	case Timed:
		img, f.time = timed.Image, &timed.Time
	case *Timed:
		img, f.time = timed.Image, &timed.Time
	}
	if img == nil {
		return f, errors.New("the frame is nil")
	}
	if err := s.checkSize(img.Bounds().Size()); err != nil {
		return f, err
	}
	f.origin = img.Bounds().Min
	if f.pixels, err = rasterOf(img); err != nil {
		return f, err
	}
	if s.scene == nil && s.journey == nil && s.window == nil {
		if err := checkDepth(img); err != nil {
			return f, err
		}
	}
	s.setSize(img.Bounds().Size())
	return f, nil
}

// timeOf gives the time of the frame with an index, and keeps the clock.
func (s *Subtractor) timeOf(f frame, index int) time.Duration {
	if f.time != nil {
		s.timed.index, s.timed.time = index, *f.time
	}
	return s.timed.time + time.Duration(float64(index-s.timed.index)/s.options.FPS*float64(time.Second))
}

// each does something for every frame of a batch, on all cores.
func (s *Subtractor) each(batch []*analysis, do func(w *worker, i int, a *analysis)) {
	if s.workers[0].team = nil; len(batch) == 1 {
		s.workers[0].team = s.team
	}
	// The last is often a column, which takes longest.
	parallel.For(len(s.workers), len(batch), func(w, fromEnd int) {
		i := len(batch) - 1 - fromEnd
		do(&s.workers[w], i, batch[i])
	})
}

// newBatch counts and times the next frames.
func (s *Subtractor) newBatch(frames []frame) []*analysis {
	batch := make([]*analysis, len(frames))
	for i, f := range frames {
		batch[i] = s.newAnalysis(s.next, s.timeOf(f, s.next))
		batch[i].origin, batch[i].full = f.origin, f.pixels
		s.next++
	}
	return batch
}

// A turn is a change of course for the frames that it is given: to another scene, or to a journey.
type turn func(ctx context.Context, batch []*analysis) error

func (s *Subtractor) applyBatch(ctx context.Context, frames []frame, deliver func([]*Result)) error {
	batch := s.newBatch(frames)
	for _, a := range batch {
		defer a.recycle()
	}
	s.watcher = mask.WatcherOf(ctx)
	rest := batch
	for count, next := s.examineBatch(rest); next != nil; count, next = s.examineBatch(rest) {
		if err := s.learn(ctx, rest[:count]); err != nil {
			return err
		}
		rest, rest[count].opens = rest[count:], true
		if err := next(ctx, rest); err != nil {
			return err
		}
	}
	results := make([]*Result, len(batch))
	for i, a := range batch {
		results[i] = a.result
	}
	deliver(results)
	return s.learn(ctx, rest)
}

// examineBatch classifies frames until one needs a turn, and counts them.
func (s *Subtractor) examineBatch(batch []*analysis) (count int, next turn) {
	switch {
	case s.scene != nil:
		return s.scene.examineBatch(batch)
	case s.journey != nil:
		return s.journey.examineBatch(batch)
	}
	return 0, s.cut
}

func (s *Subtractor) learn(ctx context.Context, batch []*analysis) error {
	switch {
	case len(batch) == 0:
		return nil
	case s.journey != nil:
		s.journey.learn(batch)
		return nil
	}
	return s.scene.learn(ctx, batch)
}
