package subtract

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"

	"github.com/bgsplit/bgsplit/internal/model/exact"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// This file is the route of Options.Exact, which has a window in place of a scene.

// primeExact fills the window with the opening frames, so that the first batch
// is split along with the one after it.
func (s *Subtractor) primeExact(ctx context.Context, count int, frameAt func(int) (image.Image, error)) error {
	s.window, s.scene, s.journey = nil, nil, nil
	for index := range count {
		f, err := s.acceptAt(ctx, frameAt, index)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		s.addToWindow(index, f)
	}
	s.next, s.timed = 0, timedFrame{}
	return nil
}

// newWindow starts from the frames of a model that was learned without Exact, if there is one.
func (s *Subtractor) newWindow() *exact.Window {
	o := s.options
	w := exact.NewWindow(s.grid.Width, s.grid.Height, exact.Options{Solver: o.Solver, Frames: o.Window, Align: o.Align, Sensitivity: o.Sensitivity})
	if s.scene != nil {
		w.Inherit(s.scene.model.Window())
	}
	s.scene, s.journey, s.atlas, s.views = nil, nil, nil, nil
	return w
}

func (s *Subtractor) addToWindow(index int, f frame) {
	if s.window == nil {
		s.window = s.newWindow()
	}
	reduced := s.newPicture()
	defer s.sparePictures.put(&reduced)
	s.grid.Reduce(reduced, f.pixels)
	s.window.Add(index, reduced)
}

func (s *Subtractor) applyExact(ctx context.Context, frames []frame, deliver func([]*Result)) error {
	for i, f := range frames {
		s.addToWindow(s.next+i, f)
	}
	split, err := s.window.Split(ctx)
	if err != nil {
		return err
	}
	results, batch := make([]*Result, len(frames)), s.newBatch(frames)
	s.each(batch, func(w *worker, i int, a *analysis) {
		defer a.recycle()
		a.load(w.team)
		sparse := make([]float32, s.pixels())
		a.light, a.pose = split.Frame(a.index, sparse)
		a.unaligned, a.view.Frame = a.view.Frame, nil
		a.view.Scores, a.view.Boxes = w.scores, []image.Rectangle{image.Rect(0, 0, s.grid.Width, s.grid.Height)}
		s.window.Score(w.scores, sparse)
		picture.MarkPositive(a.view.Marks, w.scores)
		a.view.Cover = float64(bytes.Count(a.view.Marks, []byte{picture.Marked})) / float64(s.pixels())
		a.conclude(w, nil)
		a.result.sparse = make([]uint8, s.pixels())
		picture.ToBytes(a.result.sparse, sparse, sparseGain, sparseZero)
		results[i] = a.result
	})
	deliver(results)
	return nil
}
