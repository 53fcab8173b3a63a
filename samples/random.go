package samples

import "math"

// Random draws a scene in which any of the effects may occur, at any
// strength. Its objects cross the picture too quickly to be followed, so that
// every frame shows other ones: it is for fitting and testing what judges
// single frames.
func Random(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := Scene{
		Width: width, Height: height, Frames: frames, Seed: seed,
		Light: Light{
			Drift:  d.maybe(0.3, d.NormFloat64()*0.2),
			Step:   d.maybe(0.25, d.NormFloat64()*0.2),
			StepAt: frames - 1 - d.IntN(frames/3+1),
			Uneven: d.between(0, 1),
			Haze:   d.maybe(0.2, d.between(0.2, 0.75)),
			Clouds: d.maybe(0.25, d.scale(0.02, 0.3)),
			GreyAt: int(d.maybe(0.1, 1)),
		},
		Weather: Weather{
			Sway:   d.maybe(0.25, d.scale(0.4, 7)),
			Ripple: d.maybe(0.15, d.scale(0.03, 0.35)),
			Rain:   d.maybe(0.06, d.scale(2, 60)),
		},
		Camera: Camera{
			Noise:       d.scale(0.3, 7),
			ColourNoise: d.maybe(0.7, d.scale(0.2, 3)),
			Flare:       d.maybe(0.6, d.between(-12, 25)),
			Softness:    d.maybe(0.85, d.between(0, 1.6)),
			Unsteady:    d.maybe(0.5, d.between(0, 0.5)),
			Jitter:      d.maybe(0.45, d.scale(0.04, 1)),
			Quality:     int(d.maybe(0.75, d.between(35, 97))),
		},
	}
	size, crowd := d.scale(9, 170), d.scale(0.7, 3.5)
	sun, shape, camouflage := d.cast(), Shape(d.IntN(3)), d.between(0, 0.6)
	for frame := range frames {
		for range int(crowd*math.Sqrt(50/size)*d.between(0.3, 1.5) + 0.5) {
			o := d.object(shape, size*d.scale(0.4, 1.7))
			const away = 1e4
			o.X, o.Y, o.DX = d.between(0, float64(width))-away*float64(frame), d.between(0, float64(height)), away
			o.Cast, o.Camouflage, o.Unseen = sun, camouflage, d.chance(0.08)
			if d.chance(0.25) {
				o.Cast = d.cast()
			}
			scene.Objects = append(scene.Objects, o)
		}
	}
	return scene
}

func (d dice) object(usual Shape, size float64) Object {
	o := Object{Shape: usual, Smear: int(d.maybe(0.2, d.between(0, min(size/5, 7))))}
	if d.chance(0.3) {
		o.Shape = Shape(d.IntN(3))
	}
	aspect := []float64{Person: d.between(0.3, 0.5), Vehicle: d.scale(0.9, 2.6), Lump: d.scale(0.4, 2.5)}[o.Shape]
	o.Width, o.Height = int(size*math.Sqrt(aspect)*0.8)+2, int(size/math.Sqrt(aspect)*0.8)+2
	return o
}

// cast draws hard sunlight, soft indoor light or headlamps.
func (d dice) cast() Cast {
	dy, dx := math.Sincos(d.between(0, 2*math.Pi))
	if d.chance(0.5) {
		dy = math.Abs(dy) // a shadow that falls away from the camera is mostly hidden
	}
	length := d.scale(0.3, 2.2)
	c := Cast{DX: dx * length, DY: dy * length * d.between(0.2, 1), Blue: d.NormFloat64() * 0.05}
	switch kind := d.Float64(); {
	case kind < 0.42:
		c.Depth, c.Penumbra, c.Blue = d.between(0.35, 0.9), d.IntN(3), d.between(-0.02, 0.1)
		c.Beneath = d.maybe(0.7, d.between(0.03, 0.28))
	case kind < 0.85:
		c.Depth, c.Penumbra, c.Offset = d.between(0.08, 0.65), int(d.scale(2, 16)), d.maybe(0.3, d.between(0, 0.5))
		c.Reflection, c.Blue = d.maybe(0.45, d.between(0.05, 0.55)), d.NormFloat64()*0.12
	case kind < 0.92:
		c.Depth, c.Penumbra, c.Blue = -d.scale(0.1, 2), int(d.scale(4, 16)), d.NormFloat64()*0.2
	}
	return c
}
