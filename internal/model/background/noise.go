package background

import (
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// Noise holds each pixel's variance about the background.
type Noise struct {
	// Usual is luma's, leaving out rare large residuals; Wide counts them too.
	Usual, Wide []float32
	Chroma      []float32
	// Evidence counts the sightings behind them.
	Evidence []float32
	// Brighter and Darker are luma's to either side, from whatever was in motion,
	// masked or not. Surf that is taken for an object still shows in them.
	Brighter, Darker []float32
}

// NewNoise has planes of zeros.
func NewNoise(pixels int) Noise {
	plane := func() []float32 { return make([]float32, pixels) }
	return Noise{plane(), plane(), plane(), plane(), plane(), plane()}
}

// Planes lists the planes in the order of the fields.
func (n Noise) Planes() [][]float32 {
	return [][]float32{n.Usual, n.Wide, n.Chroma, n.Evidence, n.Brighter, n.Darker}
}

// Stir learns Brighter and Darker from a frame and an earlier one.
func (m *Model) Stir(frame, background, earlier *picture.Picture) {
	m.stirred = min(m.stirred+1, noiseMemory)
	learnStirring(m.Brighter, m.Darker, frame.Planes[0], background.Planes[0], earlier.Planes[0], 1/float32(m.stirred))
}

// AllowForGrain raises the noise levels if two consecutive frames show far more
// all over, as when a camera turns up its gain. Left alone, such frames would be
// masked, and so never learned from. It reports whether it did.
func (m *Model) AllowForGrain(frame, previous *picture.Picture) bool {
	// leap is the ratio of variances that the model would not keep up with.
	const leap = 4
	// Grain is as strong between pixels that are near as between those that are far. Things that move are not.
	const near, far = 2, 11
	grain := func(c, apart int) float32 { return m.grain(frame.Planes[c], previous.Planes[c], apart) }
	usual := pick(make([]float32, probeCount), m.Usual, m.probes.pixels)
	slices.Sort(usual)
	luma := grain(0, near)
	if luma < leap*(usual[len(usual)/2]+LumaFloor) || grain(0, far) > 1.5*luma {
		return false
	}
	chroma := grain(1, far) + grain(2, far)
	for i := range m.Usual {
		m.Usual[i], m.Wide[i], m.Chroma[i] = max(m.Usual[i], luma), max(m.Wide[i], luma), max(m.Chroma[i], chroma)
	}
	m.adopt(m.fitted)
	return true
}

// grain is the variance of what differs both from frame to frame and between pixels
// so far apart, in a band of the picture where little moves.
func (m *Model) grain(now, before []float32, apart int) float32 {
	const bands = 8
	var spreads [bands]float32
	for k, i := range m.probes.pixels {
		j := (i + apart) % len(now)
		spreads[k*bands/len(m.probes.pixels)] += vec.Abs(now[i] - before[i] - now[j] + before[j])
	}
	slices.Sort(spreads[:])
	// The quietest bands may be black borders. Four normal terms have a mean size of 1.6 deviations.
	deviation := spreads[2] * bands / float32(len(m.probes.pixels)) / 1.6
	return deviation * deviation
}
