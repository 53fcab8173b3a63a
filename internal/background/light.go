package background

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// A Light is one frame's place in the background's subspace. It can be
// rendered at any later time.
type Light struct {
	factors [3][][]float32
	// mix has, for each channel, a strength for each component and then an
	// offset. Channels are free of each other, so that changes of exposure and
	// white balance, and a switch to grey, need not have been seen before.
	mix [3][]float32
	// Fitting is the share of the frame that this light explains.
	Fitting float64
}

// Render sets dst to the background.
func (l Light) Render(dst *picture.Picture) {
	for c, plane := range dst.Planes {
		rank := len(l.factors[c])
		vec.Affine([][]float32{plane}, l.factors[c], l.mix[c][:rank], l.mix[c][rank:], -picture.Zero[c], 0, len(plane))
	}
}

// Explain finds a frame's light, and sets dst to its background.
func (m *Model) Explain(dst, frame *picture.Picture) Light {
	light := m.project(frame)
	light.Render(dst)
	if m.Shifted(light) {
		unclip(dst.Planes[0], frame.Planes[0], m.factors[0][0], m.fitted[0])
	}
	return light
}

// Shifted tells whether a light is noticeably brighter or darker than the one
// at the last Fit.
func (m *Model) Shifted(light Light) bool {
	const noticeable = 4 // levels
	var shift float64
	for k, strength := range m.Fitted().mix[0] {
		shift += float64(light.mix[0][k]-strength) * m.probes.means[k]
	}
	return math.Abs(shift) > noticeable
}

// probes are the pixels from which a frame's light is found.
type probes struct {
	pixels                         []int
	basis                          [3][][]float32 // the factors, and a row of ones
	means                          []float64      // of the luma basis
	lumaPrecision, chromaPrecision []float32
}

const probeCount = 1536

func pick(plane []float32, pixels []int) []float32 {
	values := make([]float32, len(pixels))
	for i, pixel := range pixels {
		values[i] = plane[pixel]
	}
	return values
}

// adopt readies new factors for use, with the given mix as the current light.
func (m *Model) adopt(mix []float32) {
	p := probes{pixels: m.spread(probeCount, 0)}
	for c, planes := range m.factors {
		for _, plane := range planes {
			p.basis[c] = append(p.basis[c], pick(plane, p.pixels))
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

// Follow starts later searches from a light that explained enough of its frame.
func (m *Model) Follow(light Light) {
	if light.Fitting > 0.3 {
		m.light = light
	}
}

// project finds a frame's light by robust regression. It stays near the
// current light, which is right even when objects hide most of the scene,
// unless a distant one explains much more.
func (m *Model) project(frame *picture.Picture) Light {
	r := regression{probes: &m.probes}
	rows := func(count int) [][]float32 {
		return slices.Collect(slices.Chunk(make([]float32, count*len(r.pixels)), len(r.pixels)))
	}
	r.residuals, r.weighted, r.weights = rows(3), rows(m.Rank()+1), rows(1)[0]
	for c, plane := range frame.Planes {
		r.terms[c] = append(slices.Clone(r.basis[c]), pick(plane, r.pixels))
	}
	near := r.search(m.light, 4, 3, 3)
	if near.Fitting > 0.75 {
		return near
	}
	far := r.search(m.light, 64, 32, 16, 8, 5, 4, 3, 3)
	// One plain object that fills the view is explained by having no contrast.
	flattened := math.Abs(float64(far.mix[0][0])) < 0.2*math.Abs(float64(m.light.mix[0][0]))
	if far.Fitting > max(near.Fitting+0.05, vec.If(flattened, 0.9, 0.4)) {
		return far
	}
	if near.Fitting < 0.15 {
		near.mix = m.light.mix
	}
	return near
}

type regression struct {
	*probes
	terms               [3][][]float32 // the basis, then the frame's values
	residuals, weighted [][]float32
	weights             []float32
}

// search takes one reweighted step for each tolerance, given in noise levels.
func (r *regression) search(start Light, tolerances ...float32) Light {
	light := start
	for c, mix := range start.mix {
		light.mix[c] = slices.Clone(mix)
	}
	for _, tolerance := range tolerances {
		r.weigh(light, tolerance)
		for c, mix := range light.mix {
			r.step(mix, c)
		}
	}
	light.Fitting = r.weigh(light, 1) / float64(len(r.pixels))
	return light
}

// weigh sets the residuals, as background less frame, and the weights.
func (r *regression) weigh(light Light, tolerance float32) (fitting float64) {
	for c, mix := range light.mix {
		vec.Combine(r.residuals[c:c+1], r.terms[c], append(slices.Clip(mix), -1), 0, len(r.pixels))
	}
	return weighProbes(r.weights, r.residuals[0], r.residuals[1], r.residuals[2], r.lumaPrecision, r.chromaPrecision, 1/(tolerance*tolerance))
}

// step improves one channel's mix by damped least squares.
func (r *regression) step(mix []float32, channel int) {
	const damping = 0.003
	size := len(mix)
	for k, row := range r.basis[channel] {
		multiply(r.weighted[k], row, r.weights)
	}
	normal, slope := make([]float64, size*size), make([]float64, size)
	vec.Dots(normal, r.weighted, r.basis[channel], 0, len(r.pixels))
	vec.Dots(slope, r.weighted, r.residuals[channel:channel+1], 0, len(r.pixels))
	for k := range size {
		normal[k*size+k] += damping*normal[k*size+k] + 0.05*normal[size*size-1] + 1e-9
	}
	var factored mat.Cholesky
	change := mat.NewVecDense(size, slope)
	if factored.Factorize(mat.NewSymDense(size, normal)) && factored.SolveVecTo(change, change) == nil {
		for k := range mix {
			mix[k] -= float32(slope[k])
		}
	}
}
