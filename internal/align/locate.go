package align

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// fewestLandmarks is what it takes to trust a fit of ten unknowns.
const fewestLandmarks = 30

// A search moves a pose, and the frame's exposure, to fit the landmarks.
type search struct {
	pose               Pose
	contrast, offset   float32
	residuals, weights []float32
	weighted           [][]float32
}

// Locate finds the pose of a frame, from a nearby one. Unless eager, it gives
// Rest for any frame that another pose does not explain clearly better, so that
// passing objects never move a fixed camera.
func (t *Template) Locate(frame Pyramid, near Pose, eager bool) Pose {
	finest := &t.levels[0]
	if len(finest.x) < fewestLandmarks {
		return near
	}
	most := 0
	for _, marks := range t.levels {
		most = max(most, len(marks.x))
	}
	rows := slices.Collect(slices.Chunk(make([]float32, (unknowns+2)*most), most))
	s := search{pose: Rest, contrast: 1, residuals: rows[0], weights: rows[1], weighted: rows[2:]}
	atRest := s.measure(finest, frame[0])
	if !eager && near == Rest && atRest > 0.5 && s.step(finest, frame[0]) < 0.3 {
		return Rest
	}

	const convincing = 0.4
	found := s.refine(t, frame, near)
	pose, top := s.pose, len(t.levels)-1
	if found < 0.7 && atRest < convincing {
		if second := s.refine(t, frame, s.scan(&t.levels[top], frame[top], near)); second > found {
			found, pose = second, s.pose
		}
	}
	s.pose = Rest
	atRest = max(atRest, s.measure(finest, frame[0]))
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
func (s *search) refine(t *Template, frame Pyramid, start Pose) float64 {
	s.pose, s.contrast, s.offset = start, 1, 0
	for i := len(t.levels) - 1; i >= 0; i-- {
		s.descend(&t.levels[i], frame[i])
	}
	return vec.If(s.contrast > 0.3, s.measure(&t.levels[0], frame[0]), 0)
}

// scan tries shifts that are too long for descent to find, as in a fast pan.
func (s *search) scan(marks *landmarks, l level, near Pose) (best Pose) {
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

func (s *search) descend(marks *landmarks, l level) {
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
func (s *search) measure(marks *landmarks, l level) float64 {
	pose := marks.toLevel.After(s.pose).After(marks.toLevel.Inverse())
	var found, seen float32
	for i, luma := range marks.luma {
		u, v := pose.Apply(float64(marks.x[i]), float64(marks.y[i]))
		s.residuals[i], s.weights[i] = 0, 0
		if u >= 0 && v >= 0 && u < float64(l.width-1) && v < float64(l.height-1) {
			at, across := int(v)*l.width+int(u), float32(u-float64(int(u)))
			value := blend(blend(l.luma[at], l.luma[at+1], across), blend(l.luma[at+l.width], l.luma[at+l.width+1], across), float32(v-float64(int(v))))
			r := (value-s.offset)/s.contrast - luma
			tolerance := 16 + marks.edge[i]
			s.residuals[i], s.weights[i] = r, tolerance/((tolerance+r*r)*(tolerance+r*r))
			miss := r * r / (16 + marks.edge[i]/4)
			found, seen = found+1/(1+miss*miss), seen+1
		}
	}
	return float64(found / max(seen, float32(len(marks.x))/2))
}

// step takes an inverse compositional Gauss-Newton step from the last measure,
// and gives its length in the level's pixels.
func (s *search) step(marks *landmarks, l level) float64 {
	count := len(marks.x)
	for k, slope := range marks.slopes {
		multiply(s.weighted[k][:count], slope, s.weights)
	}
	normal, d := make([]float64, unknowns*unknowns), make([]float64, unknowns)
	vec.Dots(normal, s.weighted, marks.slopes, 0, count)
	vec.Dots(d, s.weighted, [][]float32{s.residuals}, 0, count)
	// Perspective is held back most: it is the least determined and the rarest.
	for k, damping := range [unknowns]float64{0.01, 0.01, 0.001, 0.01, 0.01, 0.001, 0.1, 0.1, 0.01, 0.01} {
		normal[k*unknowns+k] += damping*normal[k*unknowns+k] + 1e-6
	}
	var factored mat.Cholesky
	change := mat.NewVecDense(unknowns, d)
	if !factored.Factorize(mat.NewSymDense(unknowns, normal)) || factored.SolveVecTo(change, change) != nil {
		return 0
	}
	move := marks.toUnit.Inverse().After(Pose{1 + d[0], d[1], d[2], d[3], 1 + d[4], d[5], d[6], d[7], 1}.Inverse()).After(marks.toUnit)
	s.pose = s.pose.After(marks.toLevel.Inverse()).After(move).After(marks.toLevel)
	s.offset += s.contrast * 100 * float32(d[9])
	s.contrast *= max(1+float32(d[8]), 0.5)
	return move.Reach(l.width, l.height)
}
