package background

import (
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// An Estimate is a background in one light, with its noise: all that a Model needs to start from.
type Estimate struct {
	*picture.Picture
	Noise
}

// NewEstimate is black, and has no evidence.
func NewEstimate(width, height int) Estimate {
	return Estimate{picture.New(width, height), NewNoise(width * height)}
}

// All lists the picture's planes and then the noise's.
func (e Estimate) All() [][]float32 { return append(e.Picture.Planes[:], e.Noise.Planes()...) }

// Archive lists its state.
func (e Estimate) Archive(a *state.Archive) { a.Floats(e.All()...) }

// Estimate is the background in its latest light. It shares the model's noise.
func (m *Model) Estimate() Estimate {
	e := Estimate{picture.New(m.width, m.height), m.Noise}
	m.light.Render(e.Picture)
	return e
}

// Resume starts a model whose one column, for the frame with an index, is an estimate. It takes the estimate over.
func Resume(e Estimate, index int, options Options) *Model {
	m := New(e.Width, e.Height, options)
	m.Noise, m.stirred = e.Noise, noiseMemory/4
	column := m.window.Add(index)
	picture.Mark(column.Weights)
	for c, plane := range e.Picture.Planes {
		m.factors[c] = [][]float32{plane}
		picture.ToBytes(column.Values[c], plane, 1, picture.Zero[c])
	}
	m.adopt([]float32{1})
	return m
}
