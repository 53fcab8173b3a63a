// Package atlas is a moving camera's memory: keyframes from the views that it has
// passed, out of which the background of any view is composed.
//
// There is no one panorama, whose errors would add up. A keyframe's pose is only a
// guess, and it is aligned afresh to each view that it serves.
package atlas

import (
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// capacity bounds the keyframes, at four bytes a pixel each.
const capacity = 48

// Weights of a keyframe's pixels, in which one plain sighting is sighting.
const (
	sighting = 64
	// masked lets a wrong mask be outvoted in the end.
	masked = 8
)

// A Keyframe is a frame that is kept.
type Keyframe struct {
	index   int
	pose    align.Pose // from the current view to this frame
	values  [3][]uint8
	weights []uint8
	// misses counts the times in a row that it did not show what its pose said.
	misses int
}

// An Atlas holds keyframes of one size.
type Atlas struct {
	width, height int
	threads       int
	keyframes     []*Keyframe
	// Scratch space, for each keyframe in use and each worker.
	layers  []layer
	workers []worker
}

// New returns an empty atlas.
func New(width, height, threads int) *Atlas {
	return &Atlas{width: width, height: height, threads: threads}
}

func (a *Atlas) newKeyframe() *Keyframe {
	plane := func() []uint8 { return make([]uint8, a.width*a.height) }
	k := &Keyframe{pose: align.Rest, values: [3][]uint8{plane(), plane(), plane()}, weights: plane()}
	a.keyframes = append(a.keyframes, k)
	return k
}

// Add keeps a frame, in place of any with the same index. The pose maps the current view to it.
func (a *Atlas) Add(index int, frame *picture.Picture, pose align.Pose) *Keyframe {
	a.keyframes = slices.DeleteFunc(a.keyframes, func(k *Keyframe) bool { return k.index == index })
	k := a.add(index, frame, sighting)
	k.pose = pose
	return k
}

// AddBackground keeps the current view's background, which counts for several frames.
func (a *Atlas) AddBackground(index int, back *picture.Picture) { a.add(index, back, picture.Marked) }

func (a *Atlas) add(index int, frame *picture.Picture, weight uint8) *Keyframe {
	if len(a.keyframes) == capacity {
		at := a.leastMissed(index)
		a.keyframes = slices.Delete(a.keyframes, at, at+1)
	}
	k := a.newKeyframe()
	k.index = index
	for c, plane := range frame.Planes {
		picture.ToBytes(k.values[c], plane, 1, picture.Zero[c])
		CoverRim(k.values[c], a.width)
	}
	for i := range k.weights {
		k.weights[i] = weight
	}
	return k
}

// CoverRim continues a plane over its outermost pixels. Many cameras leave those
// dark, and on a moving camera they would be an object that keeps up with it.
func CoverRim[T any](plane []T, width int) {
	const rim = 2
	picture.ExtendOver(plane, width, rim)
}

// Hide says that the marked pixels show objects.
func (k *Keyframe) Hide(marks []uint8) {
	for from, to := range picture.Runs(marks) {
		for i := from; i < to; i++ {
			k.weights[i] = masked
		}
	}
}

// leastMissed finds the keyframe that is most like another, in its view and, for its age, in its time.
func (a *Atlas) leastMissed(now int) (choice int) {
	// A keyframe's age apart counts as this share of the view apart.
	const timeWorth = 0.3
	least := math.Inf(1)
	for i, k := range a.keyframes {
		inverse, age := k.pose.Inverse(), math.Abs(float64(now-k.index))
		for _, other := range a.keyframes {
			// Of two that are alike, the weaker goes.
			if other == k || other.weights[0] < k.weights[0] && k.weights[0] > sighting {
				continue
			}
			apart := other.pose.After(inverse).Reach(a.width, a.height) / float64(a.width)
			if gap := apart + timeWorth*min(math.Abs(float64(k.index-other.index))/(age+1), 1); gap < least {
				choice, least = i, gap
			}
		}
	}
	return choice
}

// Move makes another view the current one. The pose maps the old one to it.
// Its perspective is left out, since errors in that grow quickly with distance.
func (a *Atlas) Move(pose align.Pose) {
	back := pose.Rigid(a.width, a.height).Inverse()
	for _, k := range a.keyframes {
		k.pose = k.pose.After(back)
	}
}

// Renumber counts the frames from another one.
func (a *Atlas) Renumber(first int) {
	for _, k := range a.keyframes {
		k.index = max(k.index-first, -background.LargestIndex)
	}
}

// Archive lists the keyframes.
func (a *Atlas) Archive(archive *state.Archive) {
	for i := range archive.Int("number of keyframes", len(a.keyframes), 0, capacity) {
		if i == len(a.keyframes) {
			a.newKeyframe()
		}
		k := a.keyframes[i]
		k.index = archive.Int("frame number", k.index, -background.LargestIndex, background.LargestIndex)
		k.misses = archive.Int("count of misses", k.misses, 0, mostMisses)
		archive.Values(&k.pose)
		archive.Bytes(k.values[0], k.values[1], k.values[2], k.weights)
	}
}
