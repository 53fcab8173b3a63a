package samples

import "math"

func (r *Renderer) grey(frame int) bool { return r.Light.GreyAt > 0 && frame >= r.Light.GreyAt }

func (r *Renderer) illuminate(l *layer, frame int) {
	r.drawLamp(l, frame)
	change := r.Light.Drift * float64(frame) / float64(r.Frames)
	if frame >= r.Light.StepAt {
		change += r.Light.Step
	}
	infrared := r.Light.Beam > 0 && r.grey(frame)
	if change == 0 && r.Light.Clouds == 0 && !infrared {
		return
	}
	for row := range l.height {
		for column := range l.width {
			x, y, pixel := float64(column), float64(row), &l.pix[row*l.width+column]
			gain := 1 + float32(change)*(1+float32(r.Light.Uneven)*noise(x/120+r.shift, y/120+9))
			if r.Light.Clouds > 0 {
				gain *= 1 - float32(r.Light.Clouds)*max(noise(x/60+float64(frame)/30, y/40+r.shift), -0.3)
			}
			if infrared {
				x, y = 2.5*(x/float64(l.width)-0.5), 2*(y/float64(l.height)-0.3-r.shift/600)
				gain *= 1.2 - float32(r.Light.Beam*(1-1/(1+2*(x*x+y*y))))
				*pixel = pixel.filtered(1, 1.2, 0.7) // leaves turn pale
			}
			*pixel = pixel.times(max(gain, 0.1))
		}
	}
}

func (r *Renderer) drawLamp(l *layer, frame int) {
	lamp := r.Light.Lamp
	on := ramp(float32(frame-lamp.At+1) / float32(lamp.Fade+1))
	if on == 0 || lamp.Gain == 0 && lamp.Glare == 0 {
		return
	}
	for at := range l.pix {
		x, y := float64(at%l.width)-lamp.X-lamp.DX*float64(frame), float64(at/l.width)-lamp.Y
		inside := min(lamp.Width/2-math.Abs(x+r.surf.slant*y), lamp.Height/2-math.Abs(y))
		if r.lake { // any even chance would do
			inside = (1 - math.Sqrt(4*x*x/(lamp.Width*lamp.Width)+4*y*y/(lamp.Height*lamp.Height))) * min(lamp.Width, lamp.Height) / 2
		}
		if lamp.Dapple > 0 {
			inside = min(inside, lamp.Dapple*(0.3+float64(noise(x/lamp.Dapple/2+r.shift, y/lamp.Dapple))))
		}
		lit := ramp(float32(inside/(lamp.Edge+1)) + 0.5)
		lit *= lit * (3 - 2*lit) * on
		added := l.pix[at].times(float32(lamp.Gain)).plus(neutral(float32(lamp.Glare)))
		l.pix[at] = l.pix[at].plus(added.filtered(float32(1+lamp.Blue), 1, float32(1-lamp.Blue)).times(lit))
	}
}
