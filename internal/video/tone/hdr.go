package tone

import "math"

// A Curve is a transfer function: how a video's values stand for light.
type Curve int

// The curves of ordinary video (BT.1886) and of HDR (BT.2100).
const (
	SDR Curve = iota
	PQ
	HLG
)

const (
	// whiteNits is the brightness of white paper in HDR, by BT.2408.
	whiteNits = 203
	// displayGamma is that of BT.1886.
	displayGamma = 2.4
	// knee is the share of white's light up to which HDR is shown as it is. All
	// that is brighter is squeezed into the rest, so that highlights keep some detail.
	knee = 0.75
	// curveBits is the precision of the table for a curve; HDR video has 10 or 12.
	curveBits = 12
)

// light returns what a value from 0 to 1 stands for, with white at 1.
func (c Curve) light(value float64) float64 {
	switch c {
	case PQ:
		const m1, m2, c1, c2, c3, peakNits = 2610.0 / 16384, 2523.0 / 32, 107.0 / 128, 2413.0 / 128, 2392.0 / 128, 10000
		root := math.Pow(value, 1/m2)
		return math.Pow(max(root-c1, 0)/(c2-c3*root), 1/m1) * peakNits / whiteNits
	case HLG:
		const a, b, c, systemGamma, peakNits = 0.17883277, 0.28466892, 0.55991073, 1.2, 1000
		scene := value * value / 3
		if value > 0.5 {
			scene = (math.Exp((value-c)/a) + b) / 12
		}
		return math.Pow(scene, systemGamma) * peakNits / whiteNits
	}
	return math.Pow(value, displayGamma)
}

// A Map turns HDR or wide-gamut pixels into those of an ordinary screen.
type Map struct {
	light [1 << curveBits]float32
	gamut [3][3]float32 // in the order blue, green, red
	// level is looked up by the upper half of a float32's bits, which is fine in
	// the shadows and still reaches the highlights.
	level [1 << 16]byte
}

// NewMap returns the map for a curve, and for BT.2020's primaries or else BT.709's.
func NewMap(curve Curve, bt2020 bool) *Map {
	m := &Map{gamut: [3][3]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}
	if bt2020 {
		m.gamut = [3][3]float32{{1.1187, -0.1006, -0.0182}, {-0.0083, 1.1329, -0.1246}, {-0.0728, -0.5876, 1.6605}}
	}
	for i := range m.light {
		m.light[i] = float32(curve.light(float64(i) / float64(len(m.light)-1)))
	}
	for i := range math.Float32bits(math.MaxFloat32) >> 16 { // negative light stays black
		light := float64(math.Float32frombits(i<<16 | 1<<15))
		if over := light - knee; curve != SDR && over > 0 {
			light = knee + (1-knee)*over/(over+1-knee)
		}
		m.level[i] = byte(math.Round(255 * math.Pow(min(light, 1), 1/displayGamma)))
	}
	return m
}

// Apply converts a row of 16-bit BGR.
func (m *Map) Apply(dst []byte, src []uint16) {
	for ; len(src) >= 3 && len(dst) >= 3; dst, src = dst[3:], src[3:] {
		b, g, r := m.light[src[0]>>(16-curveBits)], m.light[src[1]>>(16-curveBits)], m.light[src[2]>>(16-curveBits)]
		for i := range 3 {
			mix := &m.gamut[i]
			dst[i] = m.level[math.Float32bits(mix[0]*b+mix[1]*g+mix[2]*r)>>16]
		}
	}
}
