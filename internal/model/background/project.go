package background

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/model/regress"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// probes are the pixels from which a frame's light is found.
type probes struct {
	pixels                         []int
	basis                          [3][][]float32 // the factors, and a row of ones
	means                          []float64      // of the luma basis
	lumaPrecision, chromaPrecision []float32
}

const probeCount = 1536

func pick(dst, plane []float32, pixels []int) []float32 {
	for i, pixel := range pixels {
		dst[i] = plane[pixel]
	}
	return dst[:len(pixels)]
}

// adopt readies new factors for use, with the given mix as the current light.
func (m *Model) adopt(mix []float32) {
	p := probes{pixels: m.spread(probeCount, 0)}
	for c, planes := range m.factors {
		for _, plane := range planes {
			p.basis[c] = append(p.basis[c], pick(make([]float32, probeCount), plane, p.pixels))
		}
		p.basis[c] = append(p.basis[c], slices.Repeat([]float32{1}, len(p.pixels)))
	}
	p.means = make([]float64, len(p.basis[0]))
	vec.Dots(p.means, p.basis[0], p.basis[0][m.Rank():], 0, len(p.pixels))
	floats.Scale(1/float64(len(p.pixels)), p.means)
	for _, pixel := range p.pixels {
		p.lumaPrecision = append(p.lumaPrecision, 1/(m.Usual[pixel]+4*LumaFloor))
		p.chromaPrecision = append(p.chromaPrecision, 1/(m.Chroma[pixel]+4*ChromaFloor))
	}
	m.probes, m.fitted = p, mix
	m.light = m.Fitted()
}

// Project finds a frame's light by robust regression. It stays near the
// current light, which is right even when objects hide most of the scene,
// unless a distant one explains much more.
func (m *Model) Project(frame *picture.Picture) Light {
	r, _ := regressions.Get().(*regression)
	defer regressions.Put(r)
	r.probes = &m.probes
	for c, plane := range frame.Planes {
		r.terms[c] = append(append(r.terms[c][:0], r.basis[c]...), pick(r.values[c][:], plane, r.pixels))
	}
	near := r.search(m.light, 4, 3, 3)
	if near.Fitting > 0.75 {
		return near
	}
	far := r.search(m.light, 64, 32, 16, 8, 5, 4, 3, 3)
	// One plain object that fills the view is explained by having no contrast.
	if far.Fitting > max(near.Fitting+0.05, vec.If(far.Flattened, 0.9, 0.4)) {
		return far
	}
	if near.Fitting < 0.15 {
		near.mix = m.light.mix
	}
	return near
}

type regression struct {
	*probes
	terms             [3][][]float32 // the basis, then the frame's values
	values, residuals [3][probeCount]float32
	weights           [probeCount]float32
	solver            regress.Solver
}

var regressions = sync.Pool{New: func() any { return new(regression) }}

// search takes one reweighted step for each tolerance, given in noise levels.
func (r *regression) search(start Light, tolerances ...float32) Light {
	light := start
	for c, mix := range start.mix {
		light.mix[c] = slices.Clone(mix)
	}
	for _, tolerance := range tolerances {
		_, weight := r.weigh(light, tolerance)
		damping := func(_ int, diagonal float64) float64 { return 0.003*diagonal + 0.05*weight + 1e-9 }
		for c, mix := range light.mix {
			for k, change := range r.solver.Step(r.basis[c], r.residuals[c][:len(r.pixels)], r.weights[:], damping) {
				mix[k] -= float32(change)
			}
		}
	}
	fitting, _ := r.weigh(light, 1)
	light.Fitting, light.Flattened = fitting/float64(len(r.pixels)), vec.Abs(light.mix[0][0]) < 0.2*vec.Abs(start.mix[0][0])
	return light
}

// weigh sets the residuals, as background less frame, and the weights.
func (r *regression) weigh(light Light, tolerance float32) (fitting, weight float64) {
	for c, mix := range light.mix {
		vec.Combine([][]float32{r.residuals[c][:]}, r.terms[c], append(slices.Clip(mix), -1), 0, len(r.pixels))
	}
	return weighProbes(r.weights[:len(r.pixels)], r.residuals[0][:], r.residuals[1][:], r.residuals[2][:],
		r.lumaPrecision, r.chromaPrecision, 1/(tolerance*tolerance))
}
