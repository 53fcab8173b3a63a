package align

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/model/regress"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// fewestLandmarks is what it takes to trust a fit of ten unknowns.
const fewestLandmarks = 30

// rigid is the likeness that tells a view which has moved from surf or leaves, which change as they go.
const rigid = 0.4

// A Search moves a pose, and a frame's exposure, to fit the landmarks. It serves
// one goroutine and one size of frame, and its zero value is ready.
type Search struct {
	frame              pyramid
	pose               Pose
	contrast, offset   float32
	sampling           sampling
	residuals, weights []float32
	beside             [4][]float32
	solver             regress.Solver
}

// A Match is how a frame lies on a template.
type Match struct {
	Pose Pose
	// The frame's luma is the template's times Contrast, plus Offset.
	Contrast, Offset float32
	// Likeness is about the share of the template's edges that the frame has too,
	// in any light. It is near 0 for another view.
	Likeness float64
}

// Locate finds the pose of a frame, from a nearby one. Unless eager, it gives
// Rest for any frame that another pose does not explain clearly better, so that
// passing objects never move a fixed camera.
func (s *Search) Locate(t *Template, frame *picture.Picture, near Pose, eager bool) Match {
	finest, luma := &t.levels[0], lumaOf(frame)
	if len(finest.x) < fewestLandmarks {
		return Match{Pose: near, Contrast: 1}
	}
	s.pose, s.contrast, s.offset = Rest, 1, 0
	atRest := s.measure(finest, luma)
	if !eager && near == Rest && atRest > 0.5 && s.step(finest, luma) < 0.3 {
		return Match{Pose: Rest, Contrast: 1, Likeness: atRest}
	}

	const convincing, clearlyMoreAlike = 0.4, 0.25
	unmoved := s.Compare(t, frame, Rest)
	moved, found := s.search(t, near, atRest < convincing || unmoved.Likeness < clearlyMoreAlike)
	s.pose = Rest
	atRest = max(atRest, s.measure(finest, luma))
	// The further the search went, the likelier a chance match.
	jump := moved.Pose.After(near.Inverse()).Reach(t.width, t.height) / float64(t.width)
	// Blur and parallax leave few landmarks where they were, to half a pixel.
	better := found > convincing && found > atRest+vec.If(eager, 0, 0.06) || moved.Likeness > unmoved.Likeness+clearlyMoreAlike
	if jump < 1.0/3 && better && moved.Likeness > rigid+max(jump-0.05, 0) {
		return moved
	}
	if stayed := s.Compare(t, frame, near); atRest <= convincing && stayed.Likeness > max(unmoved.Likeness, rigid) {
		return stayed
	}
	return unmoved
}

// Track finds the pose of a frame from a camera that is known to move.
func (s *Search) Track(t *Template, frame *picture.Picture, expected Pose) Match {
	unsure := s.Compare(t, frame, expected)
	if len(t.levels[0].x) < fewestLandmarks {
		return unsure
	}
	match, _ := s.search(t, expected, true)
	if !(match.Likeness > unsure.Likeness-0.1 && match.Pose.After(expected.Inverse()).Reach(t.width, t.height) < float64(t.width)/2) {
		return unsure
	}
	return match
}

// Compare takes a pose as it is.
func (s *Search) Compare(t *Template, frame *picture.Picture, pose Pose) Match {
	s.frame.build(lumaOf(frame))
	return Match{Pose: pose, Contrast: 1, Likeness: s.likeness(t, pose)}
}

// search gives the best match near a pose or, if widely, also further off, and
// the share of landmarks found.
func (s *Search) search(t *Template, near Pose, widely bool) (Match, float64) {
	found := s.refine(t, near)
	best, top := Match{s.pose, s.contrast, s.offset, s.likeness(t, s.pose)}, len(t.levels)-1
	if widely && found < 0.7 && best.Likeness < 0.7 {
		second := s.refine(t, s.scan(&t.levels[top], s.frame[top], near))
		if likeness := s.likeness(t, s.pose); second+likeness > found+best.Likeness {
			best, found = Match{s.pose, s.contrast, s.offset, likeness}, second
		}
	}
	return best, found
}

// likeness compares the directions of edges, at half size so that noise and a pixel's shift matter little.
func (s *Search) likeness(t *Template, pose Pose) float64 {
	at := min(1, len(t.levels)-1)
	marks, l, count := &t.levels[at], s.frame[at], len(t.levels[at].x)
	if count == 0 {
		return 0
	}
	for i, step := range [4][2]float64{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		s.beside[i] = slices.Grow(s.beside[i][:0], count)[:count]
		s.sampling.set(marks.onLevel(pose).After(zoom(1, step[0], step[1])), marks.x, marks.y, l.width, l.height)
		s.sampling.read(s.beside[i], l.luma)
	}
	alike, seen := compareEdges(s.sampling.outside, s.beside[0], s.beside[1], s.beside[2], s.beside[3], marks.slopes[2], marks.slopes[5], marks.edge, marks.scenic)
	return alike / max(seen, fewestLandmarks)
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
	s.sampling.set(marks.onLevel(s.pose), marks.x, marks.y, l.width, l.height)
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
