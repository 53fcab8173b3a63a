package samples

import (
	"math"
	"math/rand/v2"
)

// A colour is blue, green, red and opacity. In a layer the first three are
// already multiplied by the last.
type colour [4]float32

func (c colour) times(f float32) colour { return colour{c[0] * f, c[1] * f, c[2] * f, c[3] * f} }

func (c colour) plus(d colour) colour {
	return colour{c[0] + d[0], c[1] + d[1], c[2] + d[2], c[3] + d[3]}
}

func (c colour) toward(d colour, f float32) colour {
	return colour{c[0] + (d[0]-c[0])*f, c[1] + (d[1]-c[1])*f, c[2] + (d[2]-c[2])*f, c[3] + (d[3]-c[3])*f}
}

func (c colour) luma() float32 { return 0.114*c[0] + 0.587*c[1] + 0.299*c[2] }

type layer struct {
	width, height int
	pix           []colour
}

func newLayer(width, height int) *layer {
	return &layer{width, height, make([]colour, width*height)}
}

// at interpolates the layer, continuing its edges outwards.
func (l *layer) at(x, y float64) (c colour) {
	x, y = min(max(x, 0), float64(l.width)-1.001), min(max(y, 0), float64(l.height)-1.001)
	column, row := int(x), int(y)
	fx, fy := float32(x-float64(column)), float32(y-float64(row))
	upper, lower := l.pix[row*l.width+column:][:2], l.pix[(row+1)*l.width+column:][:2]
	for i := range c {
		top := upper[0][i] + (upper[1][i]-upper[0][i])*fx
		c[i] = top + (lower[0][i]+(lower[1][i]-lower[0][i])*fx-top)*fy
	}
	return c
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
			here, next := &l.pix[at], &l.pix[at+step]
			for i, value := range here {
				here[i] += share * (before[i] + next[i] - 2*value)
				before[i] = value
			}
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
