package background

import (
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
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
	// Flattened says that it does so by leaving the background hardly any contrast.
	Flattened bool
}

// NewLight mixes planes that were found elsewhere, by a strength for each.
func NewLight(factors [3][][]float32, strengths [3][]float32) (l Light) {
	l.factors = factors
	for c := range l.mix {
		l.mix[c] = append(slices.Clip(strengths[c]), 0)
	}
	return l
}

// Plain is the light that renders a picture as it is.
func Plain(p *picture.Picture) Light {
	return NewLight([3][][]float32{p.Planes[:1], p.Planes[1:2], p.Planes[2:]}, [3][]float32{{1}, {1}, {1}})
}

// Render sets dst to the background.
func (l Light) Render(dst *picture.Picture) { l.render(dst, 0, dst.Width*dst.Height) }

func (l Light) render(dst *picture.Picture, from, to int) {
	for c := range dst.Planes {
		rank := len(l.factors[c])
		vec.Affine(dst.Planes[c:c+1], l.factors[c], l.mix[c][:rank], l.mix[c][rank:], -picture.Zero[c], from, to)
	}
}

// Explain finds a frame's light, and sets dst to its background.
func (m *Model) Explain(dst, frame *picture.Picture) Light {
	light := m.Project(frame)
	m.Painter(dst, frame, light)(0, m.width*m.height)
	return light
}

// Painter returns the function that sets some of dst's pixels to the background
// of a frame, whose light has been found since the last Fit.
func (m *Model) Painter(dst, frame *picture.Picture, light Light) func(from, to int) {
	brightest := m.fitted[0] * (1 + m.headroom)
	shifted := m.Shifted(light) || math.Abs(float64(brightest-m.fitted[0])*m.probes.means[0]) > 2*noticeable
	b, f := dst.Planes, frame.Planes
	return func(from, to int) {
		if light.render(dst, from, to); shifted {
			unclip(b[0][from:to], b[1][from:], b[2][from:], f[0][from:], f[1][from:], f[2][from:],
				m.factors[0][0][from:], m.factors[1][0][from:], m.factors[2][0][from:], m.fitted[0], brightest)
		}
	}
}

// noticeable is a change of brightness, in levels.
const noticeable = 4

// Shifted tells whether a light is noticeably brighter or darker than the one
// at the last Fit.
func (m *Model) Shifted(light Light) bool {
	var shift float64
	for k, strength := range m.Fitted().mix[0] {
		shift += float64(light.mix[0][k]-strength) * m.probes.means[k]
	}
	return math.Abs(shift) > noticeable
}

// Follow starts later searches from a light that explained enough of its frame.
func (m *Model) Follow(light Light) {
	if light.Fitting > 0.3 {
		m.light = light
	}
}
