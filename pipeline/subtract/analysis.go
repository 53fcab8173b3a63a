package subtract

import (
	"time"

	"github.com/bgsplit/bgsplit/internal/align"
	"github.com/bgsplit/bgsplit/internal/mask"
	"github.com/bgsplit/bgsplit/internal/picture"
)

// This file has what a Subtractor does with a Result before and after the caller sees it.

func (s *Subtractor) newResult(index int, at time.Duration) *Result {
	r := s.spareResults.get(func() *Result { return &Result{owner: s, view: mask.View{Marks: make([]uint8, s.pixels())}} })
	r.startsWindow, r.index, r.time = false, index, at
	r.holders.Store(2)
	return r
}

func (s *Subtractor) newPicture() *picture.Picture {
	return s.sparePictures.get(func() *picture.Picture { return picture.New(s.grid.Width, s.grid.Height) })
}

// load sets the result's frame, as it came.
func (r *Result) load(frame picture.Raster) {
	r.dropPictures()
	r.view.Frame, r.pose = r.owner.newPicture(), align.Rest
	r.owner.grid.Reduce(r.view.Frame, frame)
	r.sample.take(r.view.Frame)
}

// setPose lays the frame over the background.
func (r *Result) setPose(pose align.Pose) {
	if r.pose = pose; pose == align.Rest {
		return
	}
	if r.outside == nil {
		r.outside = make([]uint8, len(r.view.Marks))
	}
	r.view.Frame, r.unaligned = r.owner.newPicture(), r.view.Frame
	pose.Warp(r.view.Frame.Planes[:], r.unaligned.Planes[:], r.outside, r.unaligned.Width)
	r.sample.take(r.view.Frame)
}

// restore carries the scores and marks over to the frame's own coordinates.
// The blobs stay in the background's, for the model to learn from.
func (r *Result) restore(w *worker) {
	if r.pose != align.Rest && r.view.Cover > 0 {
		r.pose.Inverse().Warp([][]float32{w.scores}, [][]float32{r.view.Scores}, nil, r.owner.grid.Width)
		r.view.Scores, w.scores = w.scores, r.view.Scores
		picture.MarkPositive(r.view.Marks, r.view.Scores)
	}
}

// markHidden sets a plane to the pixels at which the frame does not show the background.
func (r *Result) markHidden(hidden []uint8) {
	if clear(hidden); r.pose != align.Rest {
		copy(hidden, r.outside)
	}
	r.view.MarkObjects(hidden)
	r.view.MarkGhosts(hidden)
}

// dropPictures gives up the frame and the background as soon as the model is
// done with them, so that the next frame finds their storage in cache.
func (r *Result) dropPictures() {
	r.owner.sparePictures.put(&r.view.Frame)
	r.owner.sparePictures.put(&r.view.Background)
}

func (r *Result) doneLearning() {
	r.dropPictures()
	r.Release()
}
