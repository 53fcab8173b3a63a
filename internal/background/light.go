package background

import (
	"math"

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
	m.Paint(dst, frame, light)
	return light
}

// Paint sets dst to the background of a frame whose light has been found since the last Fit.
func (m *Model) Paint(dst, frame *picture.Picture, light Light) {
	light.Render(dst)
	if m.Shifted(light) {
		unclip(dst.Planes[0], frame.Planes[0], m.factors[0][0], m.fitted[0])
	}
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

// Follow starts later searches from a light that explained enough of its frame.
func (m *Model) Follow(light Light) {
	if light.Fitting > 0.3 {
		m.light = light
	}
}
