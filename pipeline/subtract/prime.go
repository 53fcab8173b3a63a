package subtract

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// keptFrames is how many of the priming frames are kept at full size, for detail.
const keptFrames = 3

// Prime learns the background from frames of the same view, in place of all
// that was known, so that the next frame is classified as well as any. They may
// come before that frame, or be the video's own opening. A few seconds' worth
// is enough, and objects may move through them.
func (s *Subtractor) Prime(ctx context.Context, frames []image.Image) error {
	if len(frames) == 0 {
		return errors.New("there are no frames to prime with")
	}
	span := min(len(frames), s.PrimingFrames())
	return s.PrimeFunc(ctx, span, func(index int) (image.Image, error) { return frames[index*len(frames)/span], nil })
}

// PrimingFrames is the most frames that PrimeFunc looks through: two windows
// or, with Options.Exact, one.
func (s *Subtractor) PrimingFrames() int {
	if s.options.Exact {
		return s.options.Window
	}
	return 2 * s.options.Window
}

// PrimeFunc is Prime for frames that are not at hand. It asks frameAt for a few
// of them, by rising index from 0, and is done with each when it asks for the
// next. Count estimates how many there are, or is 0; past the last, frameAt
// gives io.EOF.
func (s *Subtractor) PrimeFunc(ctx context.Context, count int, frameAt func(index int) (image.Image, error)) error {
	span := s.PrimingFrames()
	if count > 0 {
		span = min(span, count)
	}
	if s.options.Exact {
		return s.primeExact(ctx, span, frameAt)
	}
	batch, kept, err := s.readOpening(ctx, span, frameAt)
	if err != nil || len(batch) == 0 {
		return err
	}
	// These analyses are not recycled: the run needs far fewer.
	if err := s.start(ctx, batch, kept); err != nil {
		return err
	}
	s.next, s.timed = 0, timedFrame{}
	return nil
}

func (s *Subtractor) acceptAt(ctx context.Context, frameAt func(int) (image.Image, error), index int) (frame, error) {
	img, err := frameAt(index)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return frame{}, err
	}
	return s.accept(img)
}

// readOpening takes frames evenly, aligned to the first, until the camera or
// the scene moves on. Most of the full-size frames that it gives are nil.
func (s *Subtractor) readOpening(ctx context.Context, span int, frameAt func(int) (image.Image, error)) (batch []*analysis, kept []picture.Raster, err error) {
	stride := (span + background.Columns - 1) / background.Columns
	view := camera{pose: align.Rest}
	for index := 0; index < span; index += stride {
		frame, err := s.acceptAt(ctx, frameAt, index)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		a := s.newAnalysis(index, 0) // the first frame that is applied sets the clock
		a.load(frame.pixels, s.team)
		view.locate(&s.workers[0], a, s.options.Align == "on")
		if view.pose = a.pose; view.offset(a) > far {
			break
		}
		if index == 0 && s.options.Align != "off" {
			view.template = align.NewTemplate(a.view.Frame)
		}
		if kept = append(kept, nil); s.grid.Factor > 1 && len(batch)%(background.Columns/keptFrames+1) == 0 {
			kept[len(batch)] = s.grid.Packed(s.grid.Pack(frame.pixels))
		}
		if a.pose != align.Rest { // the first background would take the warp's smeared edge for scenery
			a.view.Frame.CopyMarked(batch[len(batch)-1].view.Frame, a.outside)
		}
		s.sparePictures.put(&a.unaligned)
		batch = append(batch, a)
	}
	end := firstScene(batch)
	return batch[:end], kept[:end], nil
}

// firstScene counts the frames before the first sudden change that lasts,
// between two stretches of calm.
func firstScene(batch []*analysis) int {
	same := func(i, j int) float64 {
		return batch[max(i, 0)].sample.unchanged(&batch[min(j, len(batch)-1)].sample)
	}
	for i := 1; i < len(batch); i++ {
		if calm := min(same(i-2, i-1), same(i, i+1)); calm > 0.5 && same(i-1, i) < calm/2 {
			return i
		}
	}
	return len(batch)
}

// start makes a scene from frames that are spread over time: a first background, then
// rounds of classifying the frames by the model and fitting it to what they show.
func (s *Subtractor) start(ctx context.Context, batch []*analysis, full []picture.Raster) error {
	var pictures []*picture.Picture
	for _, a := range batch {
		pictures = append(pictures, a.view.Frame)
	}
	scene := s.newScene(background.Initialise(pictures, s.options.model()))
	scene.removeRestingObjects(pictures)
	// The first background knows too little of leaves and water, and takes some for objects.
	for range 2 {
		if err := scene.refine(ctx, batch); err != nil {
			return err
		}
	}
	if batch[len(batch)-1].index-batch[0].index < s.options.Window/4 {
		scene.model.DiscountEvidence()
	}
	for i, frame := range slices.Backward(full) {
		if frame != nil {
			scene.updateDetail(batch[i], frame)
		}
	}
	scene.latest.Copy(pictures[len(pictures)/8])
	scene.earlier.Copy(scene.latest)
	scene.latestTime, scene.cuts = batch[0].time, cutWatch{cover: 1, lastSeen: batch[0].time}
	s.scene = scene
	return nil
}

func (s *scene) removeRestingObjects(pictures []*picture.Picture) {
	first, rival := s.newPicture(), s.newPicture()
	defer s.sparePictures.put(&first)
	defer s.sparePictures.put(&rival)
	s.model.Fitted().Render(first)
	mask.FindRestingObjects(s.due, rival, first, pictures)
	s.model.Amend(rival, s.due)
}

// refine fills the window with frames, less their objects, and splits it.
func (s *scene) refine(ctx context.Context, batch []*analysis) error {
	// In frames closer than a column's stride, a plain object seems to stand still.
	apart := 1
	for apart < len(batch)/2 && batch[apart].index-batch[0].index < s.stride {
		apart++
	}
	s.each(batch, func(w *worker, i int, a *analysis) {
		neighbour := batch[min(i+apart, len(batch)-1)]
		if i >= apart {
			neighbour = batch[i-apart]
		}
		s.examineAgainst(w, a, neighbour.view.Frame, true)
		// So many frames' backgrounds would double the memory of a run.
		s.sparePictures.put(&a.view.Background)
	})
	for _, a := range batch {
		a.view.Background = s.newPicture()
		s.model.Painter(a.view.Background, a.view.Frame, a.light)(0, s.pixels())
		s.observe(a)
		s.sparePictures.put(&a.view.Background)
	}
	// Ghosts come last, or the frames that hold what left would put it back.
	for _, a := range batch {
		s.release(a, 0, 1)
		clear(s.ghostVotes)
	}
	return s.fit(ctx, batch[0].index)
}
