package subtract

import (
	"image"
	"time"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// An analysis is the work on one frame, which the model then learns from.
type analysis struct {
	owner  *Subtractor
	index  int
	time   time.Duration
	origin image.Point
	// full is the frame at its own size, while the caller still lends it.
	full  picture.Raster
	match align.Match
	// view is in the background's coordinates, which pose maps to the frame's.
	view  mask.View
	pose  align.Pose
	light background.Light
	// sample outlasts the view's pictures.
	sample pixelSample
	// If the pose is not Rest, unaligned is the frame as it came, and outside
	// marks the parts of the background that it does not show.
	unaligned *picture.Picture
	outside   []uint8
	leg       leg
	change    Change
	// held says that the frame shows nothing of the view, so nothing is marked or learned.
	held bool
	// opens says that a turn was made for this frame, which must then be taken as it is.
	opens, startsScene bool
	result             *Result
}

func (s *Subtractor) newAnalysis(index int, at time.Duration) *analysis {
	a := s.spareAnalyses.get(func() *analysis { return &analysis{owner: s, view: mask.View{Marks: make([]uint8, s.pixels())}} })
	a.index, a.time = index, at
	return a
}

func (s *Subtractor) newPicture() *picture.Picture {
	return s.sparePictures.get(func() *picture.Picture { return picture.New(s.grid.Width, s.grid.Height) })
}

// load sets the frame, as it came.
func (a *analysis) load(team *parallel.Team) {
	a.dropPictures()
	a.view.Frame, a.pose = a.owner.newPicture(), align.Rest
	team.Bands(a.view.Frame.Height, func(_, from, to int) { a.owner.grid.ReduceRows(a.view.Frame, a.full, from, to) })
	a.sample.take(a.view.Frame)
}

// align lays the frame over the background, by its match.
func (a *analysis) align() {
	if a.pose = a.match.Pose; a.pose == align.Rest {
		return
	}
	if a.outside == nil {
		a.outside = make([]uint8, len(a.view.Marks))
	}
	a.view.Frame, a.unaligned = a.owner.newPicture(), a.view.Frame
	a.pose.Warp(a.view.Frame.Planes[:], a.unaligned.Planes[:], a.outside, a.unaligned.Width)
	a.sample.take(a.view.Frame)
}

// markHidden sets a plane to the pixels at which the frame does not show the background.
func (a *analysis) markHidden(hidden []uint8) {
	if clear(hidden); a.pose != align.Rest {
		copy(hidden, a.outside)
	}
	a.view.MarkObjects(hidden)
	a.view.MarkGhosts(hidden)
}

// dropPictures gives up the pictures as soon as the model is done with them, so
// that the next frame finds their storage in cache.
func (a *analysis) dropPictures() {
	a.owner.sparePictures.put(&a.view.Frame)
	a.owner.sparePictures.put(&a.view.Background)
	a.owner.sparePictures.put(&a.unaligned)
}

// recycle lets a later frame use the storage.
func (a *analysis) recycle() {
	a.dropPictures()
	*a = analysis{owner: a.owner, view: mask.View{Marks: a.view.Marks}, outside: a.outside}
	a.owner.spareAnalyses.put(&a)
}
