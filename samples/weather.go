package samples

import "math"

// A surf is a row of breakers, which roll down the picture.
type surf struct {
	spacing, speed, slant, bend, froth float64
}

func (d dice) surf() surf {
	return surf{spacing: d.scale(25, 200), speed: d.scale(0.15, 2), slant: d.NormFloat64() * 0.25, bend: d.scale(2, 14), froth: d.scale(1.2, 6)}
}

// water turns the colour of still water into that of a moment.
func (r *Renderer) water(c colour, x, y, t float64) colour {
	wave := r.wave(x, y, t*(1+r.Weather.Chop))
	if c = c.times(wave); r.Weather.Swell > 0 {
		c = c.times(1 + float32(r.Weather.Swell)*noise(x/150+t/60, 2*(y+r.surf.slant*x-r.surf.speed*t)/r.surf.spacing+r.shift))
	}
	white := colour{250, 250, 250, 1}
	if r.Weather.Glints > 0 {
		facet := noise(x/2.2+t*3.7, y/1.2+t*1.3) + (wave-1)/float32(r.Weather.Ripple)*0.4 + 0.5*noise(x/60, y/25+r.shift)
		c = c.toward(white, float32(r.Weather.Glints)*ramp(2*facet-3))
	}
	if r.Weather.Surf == 0 {
		return c
	}
	s := r.surf
	y += s.slant*x - s.speed*t
	breaker, behind := math.Modf(1e3 - (y+s.bend*float64(noise(x/45+r.shift, y/80+t/40)))/s.spacing)
	height := ramp(0.6 + noise(x/70+t/35, 3*breaker+r.shift))
	// A dark face runs ahead of the crest, and foam thins out behind it.
	c = c.times(1 - 0.5*float32(r.Weather.Surf)*height*ramp(float32(behind)*5-4)*float32(1-r.shift/256))
	froth := noise(x/s.froth/2.5+t/7, y/s.froth+t/9) + 0.7*noise(x/s.froth/7-t/15, y/s.froth/3)
	crest := height * ramp(float32(behind*s.spacing)/2+froth) * float32((1-behind)*(1-behind))
	return c.toward(white, float32(r.Weather.Surf)*ramp(crest*(1.3+0.8*froth)-0.15))
}

// ramp holds a value between 0 and 1.
func ramp(x float32) float32 { return clamp(x, 1) }

// wave is the water's relative brightness: two trains of ripples on a swell.
func (r *Renderer) wave(x, y, t float64) float32 {
	u, w := x/(5*r.waveSize), y/r.waveSize
	height := noise(u+t/9, w+t/4) + noise(u/2-t/7+90, w/2+t/5) + 0.4*noise(u/6+t/15, w/6+40)
	if r.shift > 128 {
		height = -0.6 * height * max(height, 0.5) // dark troughs
	}
	return max(1+float32(r.Weather.Ripple)*height, 0.1)
}

// drawRain draws streaks, which in some scenes are as short and wide as snow.
func (r *Renderer) drawRain(l *layer, d dice) {
	length := 0.7 + float64(int(r.shift)%8)
	for range int(r.Weather.Rain * float64(len(l.pix)) / 10000) {
		size := d.scale(0.6, 1.6)
		drop := patch{d.between(0, float64(l.width)), d.between(0, float64(l.height)), size * max(1/length, 0.4), size * length, r.shift/400 - 0.3, 1, 0}
		behind := l.at(drop.x, drop.y)
		l.paint(drop, material{base: behind.toward(colour{230, 230, 230, 1}, float32(d.scale(0.05, 0.6))), broad: 1, fine: 1})
	}
}

// drawWeb draws a thread that is too near the lens to be sharp.
func (r *Renderer) drawWeb(l *layer, frame int) {
	if r.Weather.Web == 0 {
		return
	}
	swing := r.Weather.Web * float64(noise(float64(frame)/(1+r.waveSize), r.shift))
	thickness, brightness := 0.5+r.swaySize/8, float32(30+r.shift/2)
	for row := range l.height {
		y := float64(row)
		middle := r.shift/256*float64(l.width) + 2*r.surf.slant*y + swing*math.Sin(math.Pi*y/float64(l.height))
		for column := max(int(middle-3*thickness), 0); column < min(int(middle+3*thickness)+1, l.width); column++ {
			off := (float64(column) - middle) / thickness
			l.pix[row*l.width+column] = l.pix[row*l.width+column].plus(neutral(brightness * float32(math.Exp(-off*off))))
		}
	}
}
