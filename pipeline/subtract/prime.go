package subtract

import (
	"context"
	"errors"
	"image"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/atlas"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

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
	o := &opening{Subtractor: s, frameAt: frameAt, span: span, stride: (span + background.Columns - 1) / background.Columns}
	if err := o.read(ctx); err != nil || len(o.frames) == 0 {
		return err
	}
	if end := firstScene(o.frames); end < len(o.frames) && o.setOff == nil {
		o.frames = o.frames[:end]
	}
	var seen *atlas.Atlas
	if o.moves() {
		var err error
		if seen, err = o.survey(ctx); err != nil {
			return err
		}
	}
	if seen != nil && !o.restsAtFirst() {
		s.scene, s.journey = nil, s.newJourney(o.frames[0].view.Frame, o.soon)
	} else {
		// These analyses are not recycled: the run needs far fewer.
		if err := s.start(ctx, o.frames); err != nil {
			return err
		}
		o.soon.pose.Warp(s.scene.previous.Planes[:], o.soon.picture.Planes[:], nil, s.grid.Width)
	}
	s.atlas, s.views, s.lookout, s.next, s.timed = seen, nil, lookout{}, 0, timedFrame{}
	return nil
}

// start makes a scene from frames that are spread over time: a first background, then
// rounds of classifying the frames by the model and fitting it to what they show.
func (s *Subtractor) start(ctx context.Context, batch []*analysis) error {
	var pictures []*picture.Picture
	for _, a := range batch {
		pictures = append(pictures, a.view.Frame)
	}
	scene := s.newScene(background.Initialise(pictures, s.options.model()))
	scene.removeRestingObjects(pictures)
	scene.stir(batch)
	// The first background knows too little of leaves and water, and takes some for objects.
	for range 2 {
		if err := scene.refine(ctx, batch); err != nil {
			return err
		}
	}
	if batch[len(batch)-1].index-batch[0].index < s.options.Window/4 {
		scene.model.DiscountEvidence()
	}
	for _, a := range slices.Backward(batch) {
		scene.updateDetail(a)
	}
	scene.setPast(pictures[0], scene.momentApart(batch, 0), batch[0].time)
	s.scene, s.journey = scene, nil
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

// momentApart gives the picture of a frame that is a column's stride from the i-th.
// In closer ones, a plain object seems to stand still.
func (s *scene) momentApart(batch []*analysis, i int) *picture.Picture {
	apart := 1
	for apart < len(batch)/2 && batch[apart].index-batch[0].index < s.stride {
		apart++
	}
	return neighbour(batch, i, apart)
}

// neighbour gives the picture so many before the i-th or, if there is none, after it.
func neighbour(batch []*analysis, i, apart int) *picture.Picture {
	if i >= apart {
		return batch[i-apart].view.Frame
	}
	return batch[min(i+apart, len(batch)-1)].view.Frame
}

// stir learns what is restless, before anything has been masked.
func (s *scene) stir(batch []*analysis) {
	back := s.newPicture()
	defer s.sparePictures.put(&back)
	for i, a := range batch {
		s.model.Explain(back, a.view.Frame)
		s.model.Stir(a.view.Frame, back, s.momentApart(batch, i))
	}
}

// refine fills the window with frames, less their objects, and splits it.
func (s *scene) refine(ctx context.Context, batch []*analysis) error {
	s.each(batch, func(_ *worker, _ int, a *analysis) { s.project(a) })
	s.each(batch, func(w *worker, i int, a *analysis) {
		s.classify(w, a, neighbour(batch, i, 1), s.momentApart(batch, i), true)
		// So many frames' backgrounds would double the memory of a run.
		s.sparePictures.put(&a.view.Background)
	})
	for _, a := range batch {
		paint, back := s.painter(a)
		paint(0, s.pixels())
		a.view.Background = back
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
