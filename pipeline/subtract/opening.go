package subtract

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/atlas"
	"github.com/bgsplit/bgsplit/internal/model/background"
)

// keptFrames is how many of the opening's frames are kept at full size, for detail.
const keptFrames = 3

// An opening is the look ahead at a video's first frames.
type opening struct {
	*Subtractor
	frameAt      func(int) (image.Image, error)
	span, stride int
	// frames are spread evenly, and aligned to the first.
	frames []*analysis
	// soon is a frame just after the first, to stand in for those before it.
	soon pastFrame
	// setOff is the first frame that was too far from the first, and tracker is as the frame before left it.
	setOff      *analysis
	tracker     tracker
	latestIndex int
}

func (s *Subtractor) acceptAt(ctx context.Context, frameAt func(int) (image.Image, error), index int) (frame, error) {
	img, err := frameAt(index)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return frame{}, err
	}
	return s.accept(img)
}

// load gives nil past the end.
func (o *opening) load(ctx context.Context, index int) (*analysis, error) {
	if index >= o.span {
		return nil, nil
	}
	frame, err := o.acceptAt(ctx, o.frameAt, index)
	if errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	a := o.newAnalysis(index, 0) // the first frame that is applied sets the clock
	a.full = frame.pixels
	a.load(o.team)
	return a, nil
}

// read takes frames evenly, until the camera or the scene moves on.
func (o *opening) read(ctx context.Context) error {
	for index := 0; ; {
		a, err := o.load(ctx, index)
		if a == nil {
			return err
		}
		if a.match.Pose = align.Rest; index == 0 {
			o.tracker = newTracker(a.view.Frame)
		} else {
			(&camera{template: o.tracker.template, pose: o.tracker.pose}).locate(&o.workers[0], a)
		}
		if index <= 2 {
			o.soon = pastFrame{a.view.Frame.Clone(), a.match.Pose}
		}
		if o.offset(a.match.Pose) > far {
			o.setOff = a
			return nil
		}
		o.tracker.accept(a.match.Pose, max(index-o.latestIndex, 1))
		if o.latestIndex = index; index%o.stride == 0 {
			o.keep(a)
		}
		// A quick pan would be lost over a whole stride, so the first steps are short.
		if index = (index/o.stride + 1) * o.stride; a.index == 0 || a.index < o.stride && a.match.Pose != align.Rest {
			index = min(index, max(2*a.index, 2))
		}
	}
}

func (o *opening) keep(a *analysis) {
	full := a.full
	if a.full = nil; o.grid.Factor > 1 && len(o.frames)%(background.Columns/keptFrames+1) == 0 {
		a.full = o.grid.Packed(o.grid.Pack(full))
	}
	if a.align(); a.pose != align.Rest { // the first background would take the warp's smeared edge for scenery
		a.view.Frame.CopyMarked(o.frames[len(o.frames)-1].view.Frame, a.outside)
	}
	o.sparePictures.put(&a.unaligned)
	o.frames = append(o.frames, a)
}

// firstScene counts the frames before the first quick change that lasts, between two stretches of calm.
func firstScene(batch []*analysis) int {
	// A camera's swing to another view may take so many of the frames.
	const swing = 3
	same := func(i, j int) float64 {
		return batch[max(i, 0)].sample.unchanged(&batch[min(j, len(batch)-1)].sample)
	}
	for i := 1; i < len(batch); i++ {
		for after := i; after == i || after <= i+swing && after+1 < len(batch) && batch[after].match.Likeness < sameView; after++ {
			if calm := min(same(i-2, i-1), same(after, after+1)); calm > 0.5 && same(i-1, after) < calm/2 {
				return i
			}
		}
	}
	return len(batch)
}

// away tells whether a frame is off the first one's view.
func (o *opening) away(a *analysis) bool { return o.offset(a.pose) >= near }

// moves tells whether the camera sets off, or stays away for the second half.
func (o *opening) moves() bool {
	later := o.frames[len(o.frames)/2:]
	return o.setOff != nil || len(later) > settling && !slices.ContainsFunc(later, func(a *analysis) bool { return !o.away(a) })
}

// restsAtFirst tells whether the view is still there after a second.
func (o *opening) restsAtFirst() bool {
	return slices.ContainsFunc(o.frames, func(a *analysis) bool { return a.index >= o.options.Window/8 && !o.away(a) })
}

// survey follows the camera through the rest of the opening, and gives the atlas of all that it saw.
func (o *opening) survey(ctx context.Context) (*atlas.Atlas, error) {
	// A keyframe is kept each time that the view has moved by this share, and at least so often.
	const spacing, fewest = 0.06, 16
	seen, toReference, latestKept := o.newAtlas(), align.Rest, 0
	for i, a := range o.frames {
		if i%(1+len(o.frames)/fewest) == 0 {
			seen.Add(a.index, a.view.Frame, align.Rest)
		}
	}
	for a, t := o.setOff, &o.tracker; a != nil && a.match.Likeness > sameView; {
		t.accept(a.match.Pose, a.index-o.latestIndex)
		if o.latestIndex = a.index; o.offset(t.pose) > spacing/2 || a.index-latestKept >= o.span/fewest {
			toReference, latestKept = t.pose.Rigid(o.grid.Width, o.grid.Height).After(toReference), a.index
			seen.Add(a.index, a.view.Frame, toReference)
			t.setReference(a.view.Frame)
		}
		elapsed := int(min(max(spacing/(o.offset(t.step)+1e-6), 1), float64(max(o.stride, 2))))
		var err error
		if a, err = o.load(ctx, a.index+elapsed); err != nil {
			return nil, err
		} else if a != nil {
			a.match = t.track(&o.workers[0].search, a.view.Frame, elapsed)
		}
	}
	return seen, nil
}
