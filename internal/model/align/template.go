package align

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A pyramid is a plane of luma at ever smaller sizes.
type pyramid []level

type level struct {
	width, height int
	luma          []float32
}

// build sets the pyramid from its first level, and reuses its storage.
func (p *pyramid) build(finest level) {
	const smallest = 24
	if len(*p) == 0 {
		*p = pyramid{finest}
		for w, h := finest.width/2, finest.height/2; min(w, h) >= smallest; w, h = w/2, h/2 {
			*p = append(*p, level{w, h, make([]float32, w*h)})
		}
	}
	(*p)[0] = finest
	for i, coarse := range (*p)[1:] {
		fine := (*p)[i]
		for y := range coarse.height {
			picture.HalveRow(coarse.luma[y*coarse.width:][:coarse.width], fine.luma[2*y*fine.width:], fine.luma[(2*y+1)*fine.width:])
		}
	}
}

// toLevel maps a picture's coordinates to those of a level of its pyramid.
func toLevel(i int) Pose {
	scale := 1 / float64(int(1)<<i)
	return zoom(scale, (scale-1)/2, (scale-1)/2)
}

func lumaOf(p *picture.Picture) level { return level{p.Width, p.Height, p.Planes[0]} }

// A step changes a homography's eight terms, the contrast and the brightness.
const unknowns = 10

// landmarks are the strongest edges of one level of the background.
type landmarks struct {
	x, y, luma, edge []float32 // edge is the squared gradient
	// scenic is 0 on the rim of a black border, which any view shares, and otherwise 1.
	scenic []float32
	// slopes say how each unknown changes the luma at each landmark.
	slopes [][]float32
	// toLevel maps the picture's coordinates to this level's, and toUnit maps
	// those to ones of about ±1, in which steps are taken.
	toLevel, toUnit Pose
}

func (m *landmarks) onLevel(pose Pose) Pose { return m.toLevel.After(pose).After(m.toLevel.Inverse()) }

// A Template is a background, prepared for finding in frames.
type Template struct {
	width, height int
	levels        []landmarks
}

// NewTemplate picks a background's landmarks.
func NewTemplate(background *picture.Picture) *Template {
	var levels pyramid
	levels.build(lumaOf(background))
	t := &Template{width: background.Width, height: background.Height}
	for i, l := range levels {
		unit := 2 / float64(max(l.width, l.height))
		marks := landmarks{
			slopes:  make([][]float32, unknowns),
			toLevel: toLevel(i),
			toUnit:  zoom(unit, -unit*float64(l.width)/2, -unit*float64(l.height)/2),
		}
		marks.pick(l)
		t.levels = append(t.levels, marks)
	}
	return t
}

// Featureless tells whether the picture has hardly any edges that noise could not make.
func (t *Template) Featureless() bool {
	return len(t.levels[min(2, len(t.levels)-1)].x) < fewestLandmarks
}

// pick takes the strongest edge in each cell of a grid, so that no one object
// holds many of the landmarks.
func (m *landmarks) pick(l level) {
	const cells, faintest, black = 600, 3 * 3, 3
	side := max(int(math.Sqrt(float64(l.width*l.height)/cells)), 2)
	gradient := func(at int) (x, y float32) {
		return (l.luma[at+1] - l.luma[at-1]) / 2, (l.luma[at+l.width] - l.luma[at-l.width]) / 2
	}
	step := 1 + side/6
	for top := 1; top+side < l.height; top += side {
		for left := 1; left+side < l.width; left += side {
			best, strongest := 0, float32(faintest)
			for y := top; y < top+side; y += step {
				for at := y*l.width + left; at < y*l.width+left+side; at += step {
					if gx, gy := gradient(at); gx*gx+gy*gy > strongest {
						best, strongest = at, gx*gx+gy*gy
					}
				}
			}
			if best > 0 {
				gx, gy := gradient(best)
				m.add(best%l.width, best/l.width, l.luma[best], gx, gy)
				darkest := min(l.luma[best-1], l.luma[best+1], l.luma[best-l.width], l.luma[best+l.width])
				m.scenic = append(m.scenic, vec.If[float32](darkest > black, 1, 0))
			}
		}
	}
}

func (m *landmarks) add(column, row int, luma, gx, gy float32) {
	m.x, m.y = append(m.x, float32(column)), append(m.y, float32(row))
	m.luma, m.edge = append(m.luma, luma), append(m.edge, gx*gx+gy*gy)
	u, v := m.toUnit.Apply(float64(column), float64(row))
	x, y, pixels := float32(u), float32(v), float32(1/m.toUnit[0])
	gx, gy = gx*pixels, gy*pixels
	outward := gx*x + gy*y
	for k, slope := range [unknowns]float32{gx * x, gx * y, gx, gy * x, gy * y, gy, -outward * x, -outward * y, luma, 100} {
		m.slopes[k] = append(m.slopes[k], slope)
	}
}
