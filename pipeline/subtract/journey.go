package subtract

import (
	"context"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/atlas"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A journey takes a scene's place while the camera is on the move. Frames are
// tracked from a recent one, the reference, whose background comes from the atlas.
// All poses map the reference to a frame.
type journey struct {
	*Subtractor
	tracker
	// canvas is the reference's background, with a margin; nil until a frame has been one.
	canvas *background.Estimate
	// age counts the frames since the reference.
	age int
	// past has the last frame, and the one before it.
	past [2]pastFrame
	// The view has stayed about calmAt for calmFor frames.
	calmAt  align.Pose
	calmFor int

	spareCanvases pool[background.Estimate]
}

type pastFrame struct {
	picture *picture.Picture
	pose    align.Pose
}

// A leg is what a frame on a journey is judged by.
type leg struct {
	canvas *background.Estimate
	// past has poses from the frame itself.
	past [2]pastFrame
	// keyframe is set if the frame became the reference.
	keyframe *atlas.Keyframe
}

// marginShare is the canvas's margin as a part of its width, and so how far the view goes from one reference to the next.
const marginShare = 12

func (s *Subtractor) newJourney(reference *picture.Picture, past pastFrame) *journey {
	return &journey{Subtractor: s, tracker: newTracker(reference), past: [2]pastFrame{past, past}, calmAt: align.Rest}
}

func (s *Subtractor) newAtlas() *atlas.Atlas {
	return atlas.New(s.grid.Width, s.grid.Height, s.options.Solver.Threads)
}

// depart leaves the scene to the atlas, and sets off with some frames.
func (s *Subtractor) depart(_ context.Context, batch []*analysis) error {
	back, first := s.scene.model.Estimate().Picture, batch[0]
	if s.atlas == nil {
		s.atlas = s.newAtlas()
	}
	if s.scene.warmUp == nil {
		s.atlas.AddBackground(first.index-1, back)
	} else { // it is hardly more than a frame
		s.atlas.Add(first.index-1, back, align.Rest)
	}
	j := s.newJourney(back, pastFrame{s.scene.previous, align.Rest})
	j.pose, j.step = s.scene.camera.pose, first.match.Pose.After(s.scene.camera.pose.Inverse())
	s.scene, s.journey = nil, j
	return nil
}

// examineBatch classifies frames until one needs a turn.
func (j *journey) examineBatch(batch []*analysis) (count int, next turn) {
	j.each(batch, func(w *worker, _ int, a *analysis) {
		a.load(w.team)
		for _, plane := range a.view.Frame.Planes {
			atlas.CoverRim(plane, j.grid.Width)
		}
	})
	for j.lookout.nearlyHidden = false; count < len(batch); count++ {
		a := batch[count]
		a.match = j.track(&j.workers[0].search, a.view.Frame, 1)
		if j.lookout.judge(a, a.match.Likeness > sameView || j.template.Featureless() && a.blankness() != "") {
			next = j.cut
			break
		}
		if !a.held || j.canvas == nil {
			j.advance(a)
		}
		a.leg.canvas = j.canvas
	}
	j.each(batch[:count], func(w *worker, _ int, a *analysis) { j.examine(w, a) })
	for _, a := range batch[:count] {
		if a.leg.keyframe != nil && a.leg.canvas != j.canvas {
			j.spareCanvases.put(&a.leg.canvas)
		}
	}
	return count, next
}

// advance moves on to a frame that has been tracked.
func (j *journey) advance(a *analysis) {
	j.tracker.accept(a.match.Pose, 1)
	if j.age++; j.canvas == nil || j.age >= BatchSize || j.offset(j.pose) > 1.0/marginShare {
		j.refer(a)
	}
	for k, past := range j.past {
		a.leg.past[k] = pastFrame{past.picture, past.pose.After(j.pose.Inverse())}
	}
	j.past = [2]pastFrame{{a.view.Frame, j.pose}, j.past[0]}
	if j.calmFor++; j.offset(j.pose.After(j.calmAt.Inverse())) > far/2 {
		j.calmAt, j.calmFor = j.pose, 0
	} else if j.calmFor == BatchSize { // by now a camera that is stopping has stopped
		j.calmAt = j.pose
	}
	a.change = Moving
}

// refer makes the latest frame the reference.
func (j *journey) refer(a *analysis) {
	j.atlas.Move(j.pose)
	for _, pose := range []*align.Pose{&j.past[0].pose, &j.past[1].pose, &j.calmAt} {
		*pose = pose.After(j.pose.Inverse())
	}
	// With its objects in it, the frame would lead keyframes and the tracker after them.
	if j.reference.Copy(a.view.Frame); j.canvas != nil {
		atlas.Clear(j.reference, a.view.Frame, *j.canvas, a.match)
	}
	j.age, j.canvas, a.match = 0, j.newCanvas(), align.Match{Pose: align.Rest, Contrast: 1}
	j.atlas.Compose(*j.canvas, align.NewTemplate(j.reference), a.index)
	atlas.Clear(j.reference, a.view.Frame, *j.canvas, a.match)
	j.setReference(j.reference)
	if !j.options.Freeze {
		a.leg.keyframe = j.atlas.Add(a.index, a.view.Frame, align.Rest)
	}
}

func (j *journey) newCanvas() *background.Estimate {
	return j.spareCanvases.get(func() *background.Estimate {
		margins := 2 * (j.grid.Width/marginShare + 1)
		canvas := background.NewEstimate(j.grid.Width+margins, j.grid.Height+margins)
		return &canvas
	})
}

// examine finds a frame's background and objects, in its own coordinates.
func (j *journey) examine(w *worker, a *analysis) {
	v := &a.view
	if w.noise.Usual == nil {
		w.noise = background.NewNoise(j.pixels())
	}
	// The result keeps the background.
	back := background.Estimate{Picture: picture.New(j.grid.Width, j.grid.Height), Noise: w.noise}
	a.light = background.Plain(back.Picture)
	if a.held {
		atlas.Show(back, *a.leg.canvas, align.Match{Pose: align.Rest, Contrast: 1}, v.Frame)
		a.concludeHeld(w, nil)
		return
	}
	var aligned [2]*picture.Picture
	for k, past := range a.leg.past {
		aligned[k] = j.newPicture()
		defer j.sparePictures.put(&aligned[k])
		past.pose.Warp(aligned[k].Planes[:], past.picture.Planes[:], w.warpedMarks, j.grid.Width)
		aligned[k].CopyMarked(v.Frame, w.warpedMarks)
	}
	atlas.Show(back, *a.leg.canvas, a.match, aligned[1])
	v.Background, v.Noise, v.Scores, v.Previous, v.Earlier = back.Picture, back.Noise, w.scores, aligned[0], aligned[1]
	v.HiddenFor, v.Settled, v.Lit = nil, false, nil // a scene may have had the frame first
	v.Unaligned, v.Motion = a.leg.past[0].picture, w.flow.Find(v.Frame, a.leg.past[1].picture, a.leg.past[1].pose)
	w.classifier.Classify(v, w.team)
	a.conclude(w, nil)
	v.Background, v.Motion = nil, nil
}

// learn hides the objects of a batch's keyframes, and starts a scene once the camera has come to rest.
func (j *journey) learn(batch []*analysis) {
	hidden, last := j.workers[0].warpedMarks, batch[len(batch)-1]
	for _, a := range batch {
		if a.leg.keyframe != nil {
			clear(hidden)
			a.view.MarkObjects(hidden)
			a.leg.keyframe.Hide(hidden)
		}
	}
	if j.calmFor >= max(j.options.Window/4, 2*BatchSize) && !last.held && !j.options.Freeze {
		if j.offset(j.pose.After(j.calmAt.Inverse())) < near {
			j.arrive(last)
		}
		j.calmAt, j.calmFor = j.pose, 0
	}
	for _, a := range batch {
		if f := a.view.Frame; f == j.past[0].picture || f == j.past[1].picture {
			a.view.Frame = nil // so that it is not recycled
		}
	}
}

// arrive starts a scene from what the atlas knows of the latest frame's view.
func (j *journey) arrive(a *analysis) {
	j.refer(a)
	known, whole := background.NewEstimate(j.grid.Width, j.grid.Height), j.newPicture()
	defer j.sparePictures.put(&whole)
	atlas.Show(known, *j.canvas, a.match, a.view.Frame)
	// At rest, the picture's rim is background again.
	j.grid.Reduce(whole, a.full)
	for c, plane := range known.Picture.Planes {
		sharpen(plane, a.view.Frame.Planes[c], whole.Planes[c], -picture.Zero[c])
	}
	j.resume(known, a)
}
