package align

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/model/regress"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// fewestLandmarks is what it takes to trust a fit of ten unknowns.
const fewestLandmarks = 30

// A Search moves a pose, and a frame's exposure, to fit the landmarks. It serves
// one goroutine and one size of frame, and its zero value is ready.
type Search struct {
	frame              pyramid
	pose               Pose
	contrast, offset   float32
	sampling           sampling
	residuals, weights []float32
	solver             regress.Solver
}

// Locate finds the pose of a frame, from a nearby one. Unless eager, it gives
// Rest for any frame that another pose does not explain clearly better, so that
// passing objects never move a fixed camera.
func (s *Search) Locate(t *Template, frame *picture.Picture, near Pose, eager bool) Pose {
	finest, luma := &t.levels[0], lumaOf(frame)
	if len(finest.x) < fewestLandmarks {
		return near
	}
	s.pose, s.contrast, s.offset = Rest, 1, 0
	atRest := s.measure(finest, luma)
	if !eager && near == Rest && atRest > 0.5 && s.step(finest, luma) < 0.3 {
		return Rest
	}

	const convincing = 0.4
	s.frame.build(luma)
	found := s.refine(t, near)
	pose, top := s.pose, len(t.levels)-1
	if found < 0.7 && atRest < convincing {
		if second := s.refine(t, s.scan(&t.levels[top], s.frame[top], near)); second > found {
			found, pose = second, s.pose
		}
	}
	s.pose = Rest
	atRest = max(atRest, s.measure(finest, luma))
	plausible := pose.After(near.Inverse()).Reach(t.width, t.height) < float64(t.width)/3
	switch {
	case plausible && found > convincing && found > atRest+vec.If(eager, 0, 0.06):
		return pose
	case atRest > convincing:
		return Rest
	}
	return near
}

// refine works from coarse to fine, and gives the share of landmarks found.
func (s *Search) refine(t *Template, start Pose) float64 {
	s.pose, s.contrast, s.offset = start, 1, 0
	for i := len(t.levels) - 1; i >= 0; i-- {
		s.descend(&t.levels[i], s.frame[i])
	}
	return vec.If(s.contrast > 0.3, s.measure(&t.levels[0], s.frame[0]), 0)
}

// scan tries shifts that are too long for descent to find, as in a fast pan.
func (s *Search) scan(marks *landmarks, l level, near Pose) (best Pose) {
	pixel, most := 1/marks.toLevel[0], -1.0
	s.contrast, s.offset = 1, 0
	for y := -3.0; y <= 3; y += 1.5 {
		for x := -9.0; x <= 9; x += 1.5 {
			s.pose = zoom(1, x*pixel, y*pixel).After(near)
			if found := s.measure(marks, l); found > most {
				best, most = s.pose, found
			}
		}
	}
	return best
}

func (s *Search) descend(marks *landmarks, l level) {
	if len(marks.x) < fewestLandmarks {
		return
	}
	for range 6 {
		s.measure(marks, l)
		if s.step(marks, l) < 0.1 {
			return
		}
	}
}

// measure sets the residuals and their robust weights, and gives the share of
// the landmarks in view that are found to within about half a pixel.
func (s *Search) measure(marks *landmarks, l level) float64 {
	count := len(marks.x)
	s.residuals, s.weights = slices.Grow(s.residuals[:0], count)[:count], slices.Grow(s.weights[:0], count)[:count]
	s.sampling.set(marks.toLevel.After(s.pose).After(marks.toLevel.Inverse()), marks.x, marks.y, l.width, l.height)
	s.sampling.read(s.residuals, l.luma)
	found, seen := weigh(s.residuals, s.weights, s.sampling.outside, marks.luma, marks.edge, s.contrast, s.offset)
	return found / max(seen, float64(count)/2)
}

// Perspective is held back most: it is the least determined and the rarest.
var damping = [unknowns]float64{0.01, 0.01, 0.001, 0.01, 0.01, 0.001, 0.1, 0.1, 0.01, 0.01}

// step takes an inverse compositional Gauss-Newton step from the last measure,
// and gives its length in the level's pixels.
func (s *Search) step(marks *landmarks, l level) float64 {
	d := s.solver.Step(marks.slopes, s.residuals, s.weights, func(k int, diagonal float64) float64 { return damping[k]*diagonal + 1e-6 })
	if d == nil {
		return 0
	}
	move := marks.toUnit.Inverse().After(Pose{1 + d[0], d[1], d[2], d[3], 1 + d[4], d[5], d[6], d[7], 1}.Inverse()).After(marks.toUnit)
	s.pose = s.pose.After(marks.toLevel.Inverse()).After(move).After(marks.toLevel)
	s.offset += s.contrast * 100 * float32(d[9])
	s.contrast *= max(1+float32(d[8]), 0.5)
	return move.Reach(l.width, l.height)
}
