package subtract

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/picture"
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

// PrimingFrames is the most frames that PrimeFunc looks through: two windows.
func (s *Subtractor) PrimingFrames() int { return 2 * s.options.Window }

// PrimeFunc is Prime for frames that are not at hand. It asks frameAt for a few
// of them, by rising index from 0, and is done with each when it asks for the
// next. Count estimates how many there are, or is 0; past the last, frameAt
// gives io.EOF.
func (s *Subtractor) PrimeFunc(ctx context.Context, count int, frameAt func(index int) (image.Image, error)) error {
	span := s.PrimingFrames()
	if count > 0 {
		span = min(span, count)
	}
	results, kept, err := s.readOpening(ctx, span, frameAt)
	if err != nil || len(results) == 0 {
		return err
	}
	// The results are not released: the run needs far fewer.
	if err := s.start(ctx, results, kept); err != nil {
		return err
	}
	s.next, s.timed = 0, timedFrame{}
	return nil
}

// readOpening takes frames evenly, aligned to the first, until the camera or
// the scene moves on. Most of the full-size frames that it gives are nil.
func (s *Subtractor) readOpening(ctx context.Context, span int, frameAt func(int) (image.Image, error)) (results []*Result, kept []picture.Raster, err error) {
	stride := (span + background.Columns - 1) / background.Columns
	view := camera{pose: align.Rest}
	for index := 0; index < span; index += stride {
		img, err := frameAt(index)
		if errors.Is(err, io.EOF) {
			break
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		frame, err := s.accept(img)
		if err != nil {
			return nil, nil, err
		}
		r := s.newResult(index, 0) // the first frame that is applied sets the clock
		r.load(frame.pixels)
		view.locate(&s.workers[0], r, s.options.Align == "on")
		if view.pose = r.pose; view.offset(r) > far {
			break
		}
		if index == 0 && s.options.Align != "off" {
			view.template = align.NewTemplate(r.view.Frame)
		}
		if kept = append(kept, nil); s.grid.Factor > 1 && len(results)%(background.Columns/keptFrames+1) == 0 {
			kept[len(results)] = s.grid.Packed(s.grid.Pack(frame.pixels))
		}
		if r.pose != align.Rest { // the guess would take the warp's smeared edge for scenery
			r.view.Frame.CopyMarked(results[len(results)-1].view.Frame, r.outside)
		}
		s.sparePictures.put(&r.unaligned)
		results = append(results, r)
	}
	end := firstScene(results)
	return results[:end], kept[:end], nil
}

// firstScene counts the frames before the first sudden change that lasts,
// between two stretches of calm.
func firstScene(results []*Result) int {
	same := func(i, j int) float64 {
		return results[max(i, 0)].sample.unchanged(&results[min(j, len(results)-1)].sample)
	}
	for i := 1; i < len(results); i++ {
		if calm := min(same(i-2, i-1), same(i, i+1)); calm > 0.5 && same(i-1, i) < calm/2 {
			return i
		}
	}
	return len(results)
}

// start makes a scene from frames that are spread over time: a guess, then
// rounds of classifying the frames by the model and fitting it to what they show.
func (s *Subtractor) start(ctx context.Context, results []*Result, full []picture.Raster) error {
	var pictures []*picture.Picture
	for _, r := range results {
		pictures = append(pictures, r.view.Frame)
	}
	scene := s.newScene(background.Initialise(pictures, s.options.model()))
	// The guess knows too little of leaves and water, and takes some for objects.
	for range 2 {
		if err := scene.refine(ctx, results); err != nil {
			return err
		}
	}
	if results[len(results)-1].index-results[0].index < s.options.Window/4 {
		scene.model.DiscountEvidence()
	}
	for i, frame := range slices.Backward(full) {
		if frame != nil {
			scene.updateDetail(results[i], frame)
		}
	}
	scene.latest.Copy(pictures[len(pictures)/8])
	scene.earlier.Copy(scene.latest)
	scene.latestTime, scene.cuts = results[0].time, cutWatch{cover: 1, lastSeen: results[0].time}
	s.scene = scene
	return nil
}

// refine fills the window with frames, less their objects, and splits it.
func (s *scene) refine(ctx context.Context, results []*Result) error {
	// In frames closer than a column's stride, a plain object seems to stand still.
	apart := 1
	for apart < len(results)/2 && results[apart].index-results[0].index < s.stride {
		apart++
	}
	s.each(results, func(w *worker, i int, r *Result) {
		neighbour := results[min(i+apart, len(results)-1)]
		if i >= apart {
			neighbour = results[i-apart]
		}
		// So many frames' backgrounds and scores would double the memory of a run.
		own := r.view.Scores
		r.view.Scores = w.scores
		s.examineAgainst(w, r, neighbour.view.Frame, true)
		r.view.Scores = own
		s.sparePictures.put(&r.view.Background)
	})
	for _, r := range results {
		r.view.Background = s.newPicture()
		s.model.Paint(r.view.Background, r.view.Frame, r.light)
		s.observe(r)
		s.sparePictures.put(&r.view.Background)
	}
	// Ghosts come last, or the frames that hold what left would put it back.
	for _, r := range results {
		s.release(r, 0, 1)
		clear(s.ghostVotes)
	}
	return s.fit(ctx, results[0].index)
}
