package samples

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// A sprite is an object's picture, and the soft silhouette of its shadow.
type sprite struct{ body, silhouette *layer }

// A tailor paints the parts of one object, in units of its half size.
type tailor struct {
	dice
	*layer
	halfWidth, halfHeight float64
	cloth                 func() material
}

func (t tailor) part(m material, x, y, halfWidth, halfHeight, angle, round float64) {
	t.paint(patch{
		x: float64(t.width)/2 + x*t.halfWidth, y: float64(t.height)/2 + y*t.halfHeight,
		halfWidth: max(halfWidth*t.halfWidth, 0.6), halfHeight: max(halfHeight*t.halfHeight, 0.6),
		angle: angle, round: round, wave: t.between(0, 0.12) * round,
	}, m)
}

// trim adds up to some number of seams, folds and highlights.
func (t tailor) trim(m material, most int) {
	for range t.IntN(most + 1) {
		seam := m
		seam.base = m.base.times(float32(t.scale(0.3, 2.2)))
		t.part(seam, t.between(-0.4, 0.4), t.between(-0.6, 0.4), t.scale(0.03, 0.45), t.scale(0.015, 0.08), t.maybe(0.4, t.NormFloat64()), 1)
	}
}

// shadeBelow darkens the object from some height down, where less light reaches.
func (t tailor) shadeBelow(from, darkest float64) {
	for row := range t.height {
		depth := min(max(((float64(row)-float64(t.height)/2)/t.halfHeight-from)*3, 0), 1)
		light := float32(1 + depth*(darkest-1))
		for at := row * t.width; at < (row+1)*t.width; at++ {
			opacity := t.pix[at].opacity
			t.pix[at] = t.pix[at].times(light)
			t.pix[at].opacity = opacity
		}
	}
}

// fade takes every part a share of the way to one colour.
func (t tailor) fade(to colour, share float32) {
	to.opacity = 1
	for at, c := range t.pix {
		t.pix[at] = c.toward(to.times(c.opacity), share)
	}
}

func (t tailor) person() {
	trousers, coat, skin := t.cloth(), t.cloth(), t.cloth()
	stride := t.between(0, 0.3)
	for _, side := range []float64{-1, 1} {
		t.part(trousers, side*(0.22+stride), 0.5, 0.27, 0.5, -side*stride, 0.8)
		swing := t.between(0, 0.35) + t.maybe(0.15, t.between(0, 2))
		t.part(coat, side*(0.6+min(swing, 0.5)), -0.3-swing/8, 0.18, 0.34, -side*swing, 1)
	}
	t.part(coat, 0, -0.3, t.between(0.45, 0.7), 0.42, t.NormFloat64()*0.08, 0.6)
	t.trim(coat, 3)
	t.part(skin, 0, -0.82, 0.3, 0.16, 0, 1)
	t.part(t.cloth(), 0, -0.92, 0.3, 0.08, 0, 1)
}

func (t tailor) vehicle() {
	body, glass, tyre := t.cloth(), t.cloth(), t.cloth()
	tyre.base, glass.base = tyre.base.times(0.15), glass.base.times(float32(t.between(0.1, 0.7)))
	t.part(tyre, -0.65, 0.75, 0.22, 0.25, 0, 1)
	t.part(tyre, 0.65, 0.75, 0.22, 0.25, 0, 1)
	cabinX, cabin := t.between(-0.2, 0.2), t.between(0.55, 0.85)
	t.part(body, cabinX, -0.4, cabin, 0.6, 0, t.between(0.2, 0.7))
	t.part(body, 0, 0.3, 1, 0.52, 0, t.between(0.2, 0.7))
	t.part(glass, cabinX, t.between(-0.5, -0.2), cabin*0.85, t.between(0.15, 0.3), 0, 0.4)
	t.part(tyre, 0, t.between(0.45, 0.75), t.between(0.3, 0.95), t.between(0.04, 0.15), 0, 0.4)
	t.trim(body, 8)
	lamp := t.cloth()
	t.part(lamp, -0.7, 0.35, 0.16, 0.08, 0, 0.7)
	t.part(lamp, 0.7, 0.35, 0.16, 0.08, 0, 0.7)
}

func (t tailor) lump() {
	m := t.cloth()
	t.part(m, 0, 0, t.between(0.6, 1), t.between(0.6, 1), 0, t.between(0, 1))
	for range t.IntN(7) {
		if t.chance(0.6) {
			m = t.cloth()
		}
		t.part(m, t.between(-0.6, 0.6), t.between(-0.6, 0.6), t.scale(0.1, 0.55), t.scale(0.1, 0.55), t.between(0, math.Pi), t.between(0.3, 1))
	}
}

// animal has a body, a head and a tail, and is seen on its legs or from above.
func (t tailor) animal() {
	fur, facing, neck := t.cloth(), float64(2*t.IntN(2)-1), t.maybe(0.6, t.between(0.2, 0.7))
	for range t.IntN(3) * 2 * int(math.Ceil(neck)) {
		t.part(fur, t.between(-0.4, 0.4), 0.6, t.scale(0.02, 0.1), 0.4, t.NormFloat64()*0.2, 1)
	}
	t.part(fur, -0.8*facing, t.between(-0.2, 0.2), 0.35, t.scale(0.03, 0.15), t.NormFloat64()*0.3, 1)
	t.part(fur, 0, 0, t.between(0.5, 0.7), t.between(0.35, 0.6), t.NormFloat64()*0.15, 1)
	t.part(fur, 0.5*facing, -neck/2, 0.15, 0.2+neck/2, 0.3*facing, 1)
	t.part(fur, 0.7*facing, -neck, 0.25, 0.22, 0, 1)
}

// sprite paints an object that is mostly seen against the colour behind.
func (d dice) sprite(o Object, scenery *layer, behind colour, saturation float64) sprite {
	margin := max(o.Width, o.Height)/4 + o.Smear + 2
	t := tailor{dice: d, layer: newLayer(o.Width+2*margin, o.Height+2*margin)}
	t.halfWidth, t.halfHeight = float64(o.Width)/2, float64(o.Height)/2
	if d.chance(0.3) { // much that moves is black, white or grey
		saturation *= 0.1
	}
	brightness := 1 - float32(d.maybe(0.2, d.between(0.4, 0.8)))
	t.cloth = func() material {
		base := d.tint(1.5 * saturation).times(brightness)
		if d.chance(o.Camouflage) {
			base = base.toward(scenery.pix[d.IntN(len(scenery.pix))].times(float32(d.between(0.4, 1.2))), float32(d.between(0.7, 1)))
		}
		m := d.material(base, saturation)
		m.shading, m.broad = float32(d.scale(0.04, 0.35)), max(t.halfWidth*d.scale(0.15, 1.5), 2)
		return m
	}
	[]func(){Person: t.person, Vehicle: t.vehicle, Lump: t.lump, Animal: t.animal}[o.Shape]()
	if o.Plain > 0 {
		t.fade(neutral(float32(o.Plain)), float32(1-d.scale(0.01, 0.2)))
	}
	t.fade(behind, float32(o.Faint))
	if o.Cast.Depth > 0 && d.chance(vec.If(o.Shape == Vehicle, 0.75, 0.3)) {
		t.shadeBelow(d.between(-0.1, 0.6), (1-o.Cast.Depth)*d.between(0.5, 1.2))
	}
	s := sprite{t.layer, outline(t.layer, o.Cast.Penumbra+1)}
	s.body.blur(float64(o.Smear*o.Smear)/12, 0)
	return s
}

// silhouetteMargin leaves room for the blur round a silhouette.
const silhouetteMargin = 3

// outline shrinks a layer, so that interpolating it gives a soft edge.
func outline(body *layer, shrink int) *layer {
	l := newLayer(body.width/shrink+2*silhouetteMargin, body.height/shrink+2*silhouetteMargin)
	for y := range body.height {
		for x, c := range body.pix[y*body.width:][:body.width] {
			pixel := &l.pix[(y/shrink+silhouetteMargin)*l.width+x/shrink+silhouetteMargin]
			*pixel = pixel.plus(c.times(1 / float32(shrink*shrink)))
		}
	}
	l.blur(0.5, 0.5)
	return l
}
