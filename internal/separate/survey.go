package separate

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// keptFrames is how many of the survey's frames are kept at full size, for detail.
const keptFrames = 3

// Survey learns the background from the opening two windows of a source, so
// that the first frame is judged as well as any. Split then starts again from
// the first frame.
func (s *Separator) Survey(ctx context.Context, source frames.Source) error {
	results, kept, err := s.readOpening(ctx, source)
	if err != nil || len(results) == 0 {
		return err
	}
	// The results are not released: the run needs far fewer.
	return s.start(ctx, results, kept)
}

// readOpening takes frames evenly, aligned to the first, until the camera or
// the scene moves on. Most of the full-size frames that it gives are nil.
func (s *Separator) readOpening(ctx context.Context, source frames.Source) (results []*Result, kept []*frames.Frame, err error) {
	span := 2 * s.options.Window
	if s.info.Count > 0 {
		span = min(span, s.info.Count)
	}
	stride := (span + background.Columns - 1) / background.Columns
	view, frame := camera{pose: align.Rest}, new(frames.Frame)
	for index := 0; index < span && err == nil; index++ {
		if index%stride != 0 {
			err = errors.Join(source.Skip(), ctx.Err())
			continue
		}
		if err = source.Read(frame); err != nil {
			break
		}
		r := s.newResult(index, frame.Time)
		r.load(frame)
		view.locate(&s.workers[0], r, s.options.Align == "on")
		if view.pose = r.pose; view.offset(r) > far {
			break
		}
		if index == 0 && s.options.Align != "off" {
			view.template = align.NewTemplate(r.view.Frame)
		}
		if kept = append(kept, nil); len(results)%(background.Columns/keptFrames+1) == 0 {
			kept[len(results)], frame = frame, new(frames.Frame)
		}
		if r.pose != align.Rest { // the guess would take the warp's smeared edge for scenery
			r.view.Frame.CopyMarked(results[len(results)-1].view.Frame, r.outside)
		}
		s.sparePictures.put(&r.unaligned)
		results = append(results, r)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	end := firstScene(results)
	return results[:end], kept[:end], err
}

// firstScene counts the frames before the first sudden change that lasts,
// between two stretches of calm.
func firstScene(results []*Result) int {
	same := func(i, j int) float64 {
		return results[max(i, 0)].glimpse.unchanged(&results[min(j, len(results)-1)].glimpse)
	}
	for i := 1; i < len(results); i++ {
		if calm := min(same(i-2, i-1), same(i, i+1)); calm > 0.5 && same(i-1, i) < calm/2 {
			return i
		}
	}
	return len(results)
}

// start makes a scene from frames that are spread over time: a guess, then
// rounds of judging the frames by the model and fitting it to what they show.
func (s *Separator) start(ctx context.Context, results []*Result, full []*frames.Frame) error {
	var pictures []*picture.Picture
	for _, r := range results {
		pictures = append(pictures, r.view.Frame)
	}
	scene := s.newScene(background.Guess(pictures, s.options.model()))
	// The guess knows too little of leaves and water, and takes some for objects.
	for range 2 {
		if err := scene.review(ctx, results); err != nil {
			return err
		}
	}
	if results[len(results)-1].index-results[0].index < s.options.Window/4 {
		scene.model.Doubt()
	}
	for i, frame := range slices.Backward(full) {
		if frame != nil {
			scene.sharpen(results[i], frame)
		}
	}
	scene.latest.Copy(pictures[len(pictures)/8])
	scene.earlier.Copy(scene.latest)
	scene.latestTime, scene.cuts = results[0].time, cutWatch{cover: 1, lastSeen: results[0].time}
	s.scene = scene
	return nil
}

// review fills the window with frames, less their objects, and splits it.
func (s *scene) review(ctx context.Context, results []*Result) error {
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
		clear(s.suspicion)
	}
	return s.fit(ctx, results[0].index)
}
