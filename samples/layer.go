package samples

import (
	"math"
	"math/rand/v2"
)

// A colour in a layer has its blue, green and red already multiplied by its opacity.
type colour struct{ blue, green, red, opacity float32 }

// neutral is a grey with no opacity.
func neutral(level float32) colour { return colour{level, level, level, 0} }

func (c colour) times(f float32) colour {
	return colour{c.blue * f, c.green * f, c.red * f, c.opacity * f}
}

func (c colour) plus(d colour) colour {
	return colour{c.blue + d.blue, c.green + d.green, c.red + d.red, c.opacity + d.opacity}
}

func (c colour) toward(d colour, f float32) colour {
	return colour{c.blue + (d.blue-c.blue)*f, c.green + (d.green-c.green)*f, c.red + (d.red-c.red)*f, c.opacity + (d.opacity-c.opacity)*f}
}

// filtered multiplies each of blue, green and red by its own share.
func (c colour) filtered(blue, green, red float32) colour {
	return colour{c.blue * blue, c.green * green, c.red * red, c.opacity}
}

func (c colour) luma() float32 { return 0.114*c.blue + 0.587*c.green + 0.299*c.red }

type layer struct {
	width, height int
	pix           []colour
}

func newLayer(width, height int) *layer {
	return &layer{width, height, make([]colour, width*height)}
}

// at interpolates the layer, continuing its edges outwards.
func (l *layer) at(x, y float64) colour {
	x, y = clamp(x, float64(l.width)-1.001), clamp(y, float64(l.height)-1.001)
	column, row := int(x), int(y)
	fx, fy := float32(x-float64(column)), float32(y-float64(row))
	upper, lower := l.pix[row*l.width+column:][:2], l.pix[(row+1)*l.width+column:][:2]
	return upper[0].toward(upper[1], fx).toward(lower[0].toward(lower[1], fx), fy)
}

// clamp holds a value between 0 and most. It is quicker than min and max, which look for NaN.
func clamp[T float32 | float64](x, most T) T {
	if x < 0 {
		return 0
	} else if x > most {
		return most
	}
	return x
}

// blur spreads each pixel over its neighbours, by a variance in each direction.
func (l *layer) blur(across, down float64) {
	for ; across > 0; across -= 0.5 {
		l.diffuse(1, l.width, l.width, l.height, float32(min(across, 0.5)/2))
	}
	for ; down > 0; down -= 0.5 {
		l.diffuse(l.width, l.height, 1, l.width, float32(min(down, 0.5)/2))
	}
}

func (l *layer) diffuse(step, length, lineStep, lines int, share float32) {
	for line := range lines {
		at := line * lineStep
		before := l.pix[at]
		for range length - 1 {
			here := l.pix[at]
			l.pix[at], before = here.plus(before.plus(l.pix[at+step]).plus(here.times(-2)).times(share)), here
			at += step
		}
	}
}

// dice draws the random choices of one part of a scene.
type dice struct{ *rand.Rand }

func newDice(seed uint64, part int) dice {
	return dice{rand.New(rand.NewPCG(seed*0x9e3779b97f4a7c15+1, uint64(part)*0xd1342543de82ef95))}
}

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

// scale is spread evenly over the orders of magnitude from low to high.
func (d dice) scale(low, high float64) float64 { return low * math.Pow(high/low, d.Float64()) }

func (d dice) chance(p float64) bool { return d.Float64() < p }

// maybe is value with probability p, and otherwise 0.
func (d dice) maybe(p, value float64) float64 {
	if d.chance(p) {
		return value
	}
	return 0
}

// lattice holds the random values that smooth noise interpolates.
var lattice = func() (values [256 * 256]float32) {
	d := newDice(0, 0)
	for i := range values {
		values[i] = float32(d.NormFloat64())
	}
	return values
}()

// noise varies smoothly over distances of about 1, with a deviation near 0.75.
func noise(x, y float64) float32 {
	x, y = x+1<<20, y+1<<20
	column, row := int(x), int(y)
	fx, fy := float32(x-float64(column)), float32(y-float64(row))
	fx, fy = fx*fx*(3-2*fx), fy*fy*(3-2*fy)
	left, right, upper, lower := column&255, (column+1)&255, row&255<<8, (row+1)&255<<8
	top := lattice[upper|left] + (lattice[upper|right]-lattice[upper|left])*fx
	return top + (lattice[lower|left]+(lattice[lower|right]-lattice[lower|left])*fx-top)*fy
}
