package samples

import "math"

// A material colours a surface: a base colour, shading, grain and a pattern.
type material struct {
	base, other      colour
	shading, grain   float32
	broad, fine      float64 // sizes of the shading and of the grain
	patternX         float64 // frequencies of the pattern; 0 for none
	patternY         float64
	patternThreshold float32
	striped          bool
	shift            float64
}

// tint draws a colour as they come in real scenes, which is mostly dull.
func (d dice) tint(saturation float64) colour {
	level := d.between(15, 235)
	if d.chance(0.15) {
		level = d.between(5, 50)
	}
	spread := saturation * d.scale(0.04, 0.7)
	channel := func() float32 { return float32(clamp(level*(1+spread*d.NormFloat64()), 270)) }
	return colour{channel(), channel(), channel(), 1}
}

func (d dice) material(base colour, saturation float64) material {
	m := material{
		base:    base,
		other:   base.toward(d.tint(saturation), float32(d.between(0.2, 1))),
		shading: float32(d.scale(0.015, 0.25)), broad: d.scale(6, 70),
		grain: float32(d.scale(0.003, 0.15)), fine: d.scale(0.9, 4),
		shift: d.between(0, 256),
	}
	if d.chance(0.3) {
		m.patternX, m.patternY = d.NormFloat64()/d.scale(2, 16), d.NormFloat64()/d.scale(2, 16)
		m.patternThreshold, m.striped = float32(d.between(-0.3, 0.9)), d.chance(0.4)
	}
	return m
}

func (m *material) at(x, y float64) colour {
	c := m.base
	if m.patternX != 0 {
		pattern := noise(x*m.patternX+m.shift, y*m.patternY)
		if m.striped {
			pattern = float32(math.Sin(3 * (x*m.patternX + y*m.patternY)))
		}
		c = c.toward(m.other, min(max((pattern-m.patternThreshold)*3+0.5, 0), 1))
	}
	c = c.times(max(1+m.shading*noise(x/m.broad+m.shift, y/m.broad)+m.grain*noise(x/m.fine, y/m.fine+m.shift), 0))
	c.opacity = 1
	return c
}

// A patch is a turned rectangle with rounded corners and a wavy edge.
type patch struct {
	x, y, halfWidth, halfHeight, angle float64
	// round is 0 for sharp corners and 1 for the roundest.
	round, wave float64
}

func (l *layer) paint(p patch, m material) {
	sin, cos := math.Sincos(p.angle)
	small := min(p.halfWidth, p.halfHeight)
	radius, wave := p.round*small, p.wave*small
	reachX := math.Abs(cos*p.halfWidth) + math.Abs(sin*p.halfHeight) + 2*wave + 1
	reachY := math.Abs(sin*p.halfWidth) + math.Abs(cos*p.halfHeight) + 2*wave + 1
	for row := max(int(p.y-reachY), 0); row < min(int(p.y+reachY)+1, l.height); row++ {
		for column := max(int(p.x-reachX), 0); column < min(int(p.x+reachX)+1, l.width); column++ {
			x, y := float64(column)-p.x, float64(row)-p.y
			x, y = cos*x+sin*y, cos*y-sin*x
			beyondX, beyondY := math.Abs(x)-p.halfWidth+radius, math.Abs(y)-p.halfHeight+radius
			outside := max(beyondX, beyondY) - radius
			if beyondX > 0 && beyondY > 0 {
				outside = math.Sqrt(beyondX*beyondX+beyondY*beyondY) - radius
			}
			if wave > 0 && math.Abs(outside) < 3*wave+1 {
				outside += wave * float64(noise(x/small*1.5+m.shift, y/small*1.5))
			}
			if outside < 0.5 {
				pixel := &l.pix[row*l.width+column]
				*pixel = pixel.toward(m.at(x, y), float32(min(0.5-outside, 1)))
			}
		}
	}
}

// scenery paints ground, walls, furniture and markings, large things first.
func (d dice) scenery(width, height int, saturation float64) *layer {
	l := newLayer(width, height)
	w, h := float64(width), float64(height)
	ground := d.tint(saturation).toward(colour{130, 130, 130, 1}, float32(d.between(0, 0.7)))
	l.paint(patch{x: w / 2, y: h / 2, halfWidth: w, halfHeight: h}, d.material(ground, saturation))
	count, slant := int(d.scale(8, 150)*w*h/30000)+4, d.NormFloat64()*0.3
	crowding := d.scale(30, 200)
	for i := range count {
		size := 70 / math.Pow(float64(i)*30000/(w*h)+1, 0.65) * d.between(0.5, 1.5)
		p := patch{halfWidth: size * d.scale(0.5, 2), halfHeight: size * d.scale(0.5, 2), angle: d.maybe(0.5, slant)}
		// Real scenes have busy parts and bare parts.
		for range 3 {
			if p.x, p.y = d.between(0, w), d.between(0, h); noise(p.x/crowding+slant*99, p.y/crowding) > 0 {
				break
			}
		}
		switch {
		case d.chance(0.25):
			p.halfWidth, p.halfHeight = d.scale(5, 120), d.scale(0.4, 2.5)
			p.angle += d.maybe(0.5, math.Pi/2) + d.maybe(0.3, d.between(0, math.Pi))
		case d.chance(0.35):
			p.round, p.wave, p.angle = 1, d.between(0, 0.3), d.between(0, math.Pi)
		}
		l.paint(p, d.material(ground.toward(d.tint(saturation), float32(d.between(0.2, 1))), saturation))
	}
	return l
}

// foliage paints small leaves wherever cover is positive.
func (d dice) foliage(l *layer, cover func(x, y float64) float32, saturation float64) {
	leaf, size := d.tint(saturation), d.scale(1, 5)
	for range int(float64(len(l.pix)) / (size * size) * d.between(0.05, 0.4)) {
		x, y := d.between(0, float64(l.width)), d.between(0, float64(l.height))
		if cover(x, y) > 0.5 {
			p := patch{x, y, size * d.scale(0.7, 2), size * d.scale(0.4, 1), d.between(0, math.Pi), 1, 0}
			l.paint(p, material{base: leaf.times(float32(d.scale(0.3, 1.6))), broad: 1, fine: 1})
		}
	}
}

// roughen gives parts of a layer detail at every scale.
func (d dice) roughen(l *layer, contrast float64) {
	size, stretch, cover, shift := d.scale(0.9, 2.5), d.scale(0.6, 2.5), float32(d.between(0, 3)), d.between(0, 256)
	for at := range l.pix {
		x, y := float64(at%l.width)/size/stretch+shift, float64(at/l.width)/size
		if amount := ramp(cover + 3*noise(x/60, y/40)); amount > 0 {
			detail := noise(x, y) + 0.8*noise(x/2.7, y/2.7+50) + 0.7*noise(x/8, y/8+99)
			l.pix[at] = l.pix[at].times(max(1+float32(contrast)*amount*detail, 0.1))
			l.pix[at].opacity = 1
		}
	}
}

// posts paints poles, trunks and bushes on a clear layer.
func (d dice) posts(width, height, count int, saturation float64) *layer {
	l := newLayer(width, height)
	for range count {
		p := patch{d.between(0, float64(width)), d.between(0, float64(height)), d.scale(1, 14), d.scale(30, 200), d.NormFloat64() * 0.1, 0, 0}
		if d.chance(0.3) {
			p.y, p.halfWidth, p.halfHeight, p.round, p.wave = d.maybe(0.7, float64(height)), d.scale(15, 70), d.scale(15, 40), 1, d.between(0, 0.3)
		}
		l.paint(p, d.material(d.tint(saturation), saturation))
	}
	return l
}
