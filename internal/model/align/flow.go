package align

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// Motion says how each pixel has moved against the ground, by values from -1 to 1.
type Motion struct {
	// Speed rises with the distance.
	Speed []float32
	// Along is positive for what passes faster than the ground, as near scenery
	// does, and negative for what keeps up with the camera.
	Along []float32
	// Gain is how much better its own motion explains it than the ground's.
	Gain []float32
}

// A Flow finds dense optical flow at half size, by Lucas and Kanade's method from
// coarse to fine. It serves one goroutine and one size of frame, and its zero value is ready.
type Flow struct {
	frame, earlier pyramid
	levels         []flowLevel
	motion         Motion
	sampling       sampling
}

// A field has, for each pixel, the way to its place in the earlier frame, and how badly it matches there.
type field struct{ u, v, cost []float32 }

type flowLevel struct {
	level
	best, ground, followed           field
	x, y, slopeX, slopeY, xx, xy, yy []float32
	a, b, seen                       []float32 // scratch space
	padded                           []float32
}

// reach is the radius of the square in which pixels are taken to move alike.
const reach = 2

func newFlowLevel(width, height int) (l flowLevel) {
	for _, plane := range []*[]float32{
		&l.best.u, &l.best.v, &l.best.cost, &l.ground.u, &l.ground.v, &l.ground.cost, &l.followed.u, &l.followed.v, &l.followed.cost,
		&l.x, &l.y, &l.slopeX, &l.slopeY, &l.xx, &l.xy, &l.yy, &l.a, &l.b, &l.seen,
	} {
		*plane = make([]float32, width*height)
	}
	for i := range l.x {
		l.x[i], l.y[i] = float32(i%width), float32(i/width)
	}
	l.padded = make([]float32, width*(height+2*reach))
	return l
}

// Find compares a frame with an earlier one, to which ground maps its scenery.
// The Motion lasts until the next call.
func (f *Flow) Find(frame, earlier *picture.Picture, ground Pose) *Motion {
	f.frame.build(lumaOf(frame))
	f.earlier.build(lumaOf(earlier))
	finest, top := min(1, len(f.frame)-1), len(f.frame)-1
	if f.levels == nil {
		f.levels, f.motion = make([]flowLevel, top+1), Motion{slices.Clone(frame.Planes[0]), slices.Clone(frame.Planes[0]), slices.Clone(frame.Planes[0])}
		for i := finest; i <= top; i++ {
			f.levels[i] = newFlowLevel(f.frame[i].width, f.frame[i].height)
		}
	}
	for i := top; i >= finest; i-- {
		l := &f.levels[i]
		l.level = f.frame[i]
		p := toLevel(i).After(ground).After(toLevel(i).Inverse())
		mapPoints(l.ground.u, l.ground.v, l.x, l.y, float32(p[0]), float32(p[1]), float32(p[2]),
			float32(p[3]), float32(p[4]), float32(p[5]), float32(p[6]), float32(p[7]), float32(p[8]))
		if both := [][]float32{l.best.u, l.best.v}; i == top {
			copy(l.best.u, l.ground.u)
			copy(l.best.v, l.ground.v)
		} else {
			coarse := &f.levels[i+1]
			toLevel(1).Resample([][]float32{l.a, l.b}, l.width, [][]float32{coarse.best.u, coarse.best.v}, coarse.width, nil)
			vec.Combine(both, [][]float32{l.a, l.b}, []float32{2, 0, 0, 2}, 0, len(l.a))
		}
		f.choose(l, f.earlier[i])
		f.descend(l, f.earlier[i])
	}
	l := &f.levels[finest]
	f.judge(l, f.earlier[finest], l.best)
	describeFlow(l.a, l.b, l.seen, l.best.u, l.best.v, l.ground.u, l.ground.v, l.best.cost, l.ground.cost)
	toLevel(finest).Resample([][]float32{f.motion.Speed, f.motion.Along, f.motion.Gain}, frame.Width, [][]float32{l.a, l.b, l.seen}, l.width, nil)
	return &f.motion
}

// choose starts each pixel from the best of three guesses: the coarser level's,
// the ground's motion, or none, as for a subject that the camera follows.
func (f *Flow) choose(l *flowLevel, earlier level) {
	// In levels: on plain ground, noise must not decide.
	const groundFavour, followedHandicap = 0.2, 0.5
	for _, guess := range []field{l.best, l.ground, l.followed} {
		f.judge(l, earlier, guess)
	}
	prefer(l.best.u, l.best.v, l.best.cost, l.ground.u, l.ground.v, l.ground.cost, -groundFavour)
	prefer(l.best.u, l.best.v, l.best.cost, l.followed.u, l.followed.v, l.followed.cost, followedHandicap)
}

// look sets seen to what the earlier frame shows along a field.
func (f *Flow) look(l *flowLevel, earlier level, along field) {
	displace(l.a, l.b, l.x, l.y, along.u, along.v)
	f.sampling.set(Rest, l.a, l.b, l.width, l.height)
	f.sampling.read(l.seen, earlier.luma)
}

func (f *Flow) judge(l *flowLevel, earlier level, guess field) {
	f.look(l, earlier, guess)
	mismatch(guess.cost, l.seen, l.luma, f.sampling.outside)
	l.blur(guess.cost)
}

func (f *Flow) descend(l *flowLevel, earlier level) {
	for y := range l.height {
		at, inner := y*l.width+1, min(max(y, 1), l.height-2)*l.width
		slopeProducts(l.xx[at:][:l.width-2], l.xy[at:], l.yy[at:], l.slopeX[at:], l.slopeY[at:], l.luma[inner-l.width:], l.luma[inner:], l.luma[inner+l.width:])
		for _, products := range [][]float32{l.xx, l.xy, l.yy} {
			products[at-1], products[at+l.width-2] = 0, 0
		}
	}
	l.blur(l.xx, l.xy, l.yy)
	for range 3 {
		f.look(l, earlier, l.best)
		flowDemands(l.a, l.b, l.best.u, l.best.v, l.slopeX, l.slopeY, l.seen, l.luma, f.sampling.outside)
		l.blur(l.a, l.b)
		solveFlow(l.best.u, l.best.v, l.a, l.b, l.xx, l.xy, l.yy)
	}
}

// blur averages planes over the square, repeating their edges outwards.
func (l *flowLevel) blur(planes ...[]float32) {
	const side = 2*reach + 1
	shares := []float32{1.0 / side, 1.0 / side, 1.0 / side, 1.0 / side, 1.0 / side}
	var taps [side][]float32
	for _, plane := range planes {
		inner := l.padded[reach*l.width:][:len(plane)]
		for k := range taps {
			taps[k] = plane[k:]
		}
		vec.Combine([][]float32{inner[reach:]}, taps[:], shares, 0, len(plane)-2*reach)
		picture.ExtendOver(l.padded, l.width, reach)
		for k := range taps {
			taps[k] = l.padded[k*l.width:]
		}
		vec.Combine([][]float32{plane}, taps[:], shares, 0, len(plane))
	}
}
