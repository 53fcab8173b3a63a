package samples

import "math"

// Random draws a scene before a fixed camera, in which any of the effects may
// occur at any strength. It is for fitting and testing the masks.
func Random(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := d.setting(seed, width, height, frames)
	scene.Camera.Jitter = d.maybe(0.35, d.scale(0.04, 1.5))
	size := d.scale(14, 150)
	switch kind := d.Float64(); {
	case kind < 0.15:
		size = d.scale(12, 60)
		scene.Weather = Weather{Ripple: d.scale(0.02, 0.35), Surf: d.maybe(0.65, d.between(0.3, 1)), Glints: d.maybe(0.3, d.between(0.3, 1))}
	case kind < 0.33:
		size = d.scale(4, 24)
		scene.Light.Haze = d.maybe(0.6, d.between(0.3, 0.88))
	case kind < 0.37:
		size = d.between(150, 280)
	}
	d.populate(&scene, size, int(d.maybe(0.7, float64(EmptyShare*frames/100))))
	return scene
}

// EmptyShare is the percentage of a Random scene that passes before its objects come, if they are not there from the start.
const EmptyShare = 35

// RandomMoving is Random for a camera that pans, zooms, is held in the hand or follows its subject.
func RandomMoving(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := d.setting(seed, width, height, frames)
	scene.Light.Lamp, scene.Light.Beam, scene.Weather.Web = Lamp{}, 0, 0
	scene.Rough, scene.Posts = d.maybe(0.75, d.scale(0.04, 0.4)), int(d.maybe(0.4, d.between(1, 4)))
	c := &scene.Camera
	c.Pan = d.maybe(0.8, d.scale(0.4, 16)*float64(2*d.IntN(2)-1))
	c.Tilt, c.Zoom = d.maybe(0.4, d.NormFloat64()*(0.3+c.Pan/10)), d.maybe(0.3, d.NormFloat64()*0.008)
	c.Parallax, c.Jitter = d.maybe(0.55, d.scale(0.03, 0.9)), d.maybe(0.3, d.scale(0.1, 1))
	if c.Wobble = d.maybe(0.5, d.scale(2, 14)); c.Pan == 0 {
		c.Wobble = d.scale(6, 20)
	}
	d.populate(&scene, d.scale(14, 140), 0)
	for i := range scene.Objects {
		o, passing := &scene.Objects[i], d.between(0, float64(frames))
		x, y := o.position(int(passing))
		o.Stop, o.Go, o.Faint = 0, 0, o.Faint/2
		if speed := math.Hypot(o.DX, o.DY); speed < 0.6 { // or nothing would tell it from the scenery
			o.DX, o.DY = o.DX/speed*d.between(0.6, 2), o.DY/speed*d.between(0.6, 2)
		}
		if c.Pan != 0 && i < 2 && d.chance(0.5) {
			x, o.DX, o.DY = d.between(0.2, 0.8)*float64(width), c.Pan*d.between(0.85, 1.15), c.Tilt
		}
		o.X, o.Y = x+(c.Pan-o.DX)*passing, y+(c.Tilt-o.DY)*passing
	}
	return scene
}

// RandomSweep is Random for a camera that moves slowly over ground that it has seen
// empty, so that objects may also stand still.
func RandomSweep(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := d.setting(seed, width, height, frames)
	scene.Light.Lamp, scene.Light.Beam, scene.Weather.Web = Lamp{}, 0, 0
	c := &scene.Camera
	c.Pan, c.Wobble, c.Softness = d.scale(1, 2.5)*float64(2*d.IntN(2)-1), d.maybe(0.3, d.scale(2, 14)), d.maybe(0.5, c.Softness)
	if d.chance(0.4) { // a sharp picture that is zoomed makes fine patterns shimmer
		c.Pan, c.Zoom = 0, d.between(0.008, 0.016)*float64(2*d.IntN(2)-1)
	}
	d.populate(&scene, d.scale(10, 110), EmptyShare*frames/100)
	for i := range scene.Objects {
		o := &scene.Objects[i]
		if x, y := o.position(frames * 2 / 3); d.chance(0.35) {
			o.X, o.Y, o.Stop, o.Go = x, y, 0, frames
		}
		o.X += c.Pan * float64(frames) / 3
	}
	return scene
}

// RandomTraffic is Random for a view that is never empty for long: a road in hard
// sunlight, a crowd close to the lens, or a slow and distant queue.
func RandomTraffic(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := d.setting(seed, width, height, frames)
	scene.Camera.Jitter, scene.Light.Lamp = d.maybe(0.45, d.scale(0.1, 3.5)), Lamp{}
	size, shape, sun, from := d.scale(25, 110), Vehicle, d.cast(), int(d.maybe(0.75, float64(EmptyShare*frames/100)))
	for sun.Penumbra > 2 || sun.Depth == 0 {
		sun = d.cast()
	}
	pace, inView := size*d.scale(0.04, 0.3), d.scale(1, 3)*math.Sqrt(60/size)
	switch kind := d.Float64(); {
	case kind < 0.2:
		size, shape, sun, inView = d.scale(60, 170), Shape(d.IntN(4)), d.cast(), d.between(2, 8)
		pace = d.scale(1.5, 12)
	case kind < 0.45:
		size, pace, inView, sun, from = d.scale(8, 24), d.scale(0.2, 1.5), d.between(4, 10), Cast{}, 0
		scene.Light.Haze, scene.Weather.Sway, scene.Camera.Jitter = d.maybe(0.8, d.between(0.4, 0.88)), 0, 0
	}
	heading, lanes, camouflage := d.between(0, 2*math.Pi), d.lanes(&scene), d.between(0, 0.6)
	for range int(math.Ceil(inView * (1 + pace*float64(frames-from)/(float64(width)+size)))) {
		o := d.object(shape, size*d.scale(0.6, 1.5))
		o.From, o.Cast, o.Camouflage = from, sun, camouflage
		d.steer(&o, &scene, heading+d.maybe(0.3, math.Pi), pace*d.scale(0.7, 1.4))
		if lanes != nil {
			lanes[d.IntN(len(lanes))].admit(&o)
		} else if d.chance(0.2) { // it passes outside, and only its shadow is seen
			o.X, o.Y = o.X-sun.DX*float64(o.Height), o.Y-sun.DY*float64(o.Height)
		}
		scene.Objects = append(scene.Objects, o)
	}
	return scene
}

// RandomShore is Random for a short clip of birds, bathers and boats in surf.
func RandomShore(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := d.setting(seed, width, height, frames)
	scene.Posts, scene.Light = 0, Light{Haze: d.maybe(0.3, d.between(0.1, 0.5)), GreyAt: int(d.maybe(0.5, 1))}
	scene.Camera.Noise = d.scale(0.3, 3)
	scene.Weather = Weather{
		Ripple: d.scale(0.01, 0.25), Chop: d.maybe(0.6, d.between(0, 3)), Swell: d.maybe(0.6, d.scale(0.03, 0.25)),
		Surf: d.between(0.25, 1), Glints: d.maybe(0.15, d.between(0.3, 1)),
	}
	size, shape, from := d.scale(15, 60), []Shape{Person, Animal, Animal, Vehicle}[d.IntN(4)], int(d.maybe(0.25, float64(EmptyShare*frames/100)))
	for range 1 + d.IntN(4) {
		o := d.object(shape, size*d.scale(0.7, 1.4))
		o.From, o.Plain, o.Cast.Reflection = from, d.maybe(0.6, d.between(10, 110)), d.maybe(0.3, d.between(0.05, 0.4))
		if shape != Animal {
			o.Wake = d.maybe(0.5, d.between(1, 5))
		}
		d.steer(&o, &scene, d.maybe(0.5, math.Pi)+0.2*d.NormFloat64(), d.scale(0.6, 5))
		o.Y = (o.Y + float64(height)/2) / 1.6 // mostly in the water
		scene.Objects = append(scene.Objects, o)
	}
	return scene
}

// RandomLights is Random for a yard whose light will not keep still: lamps, the switch to
// infrared, a web at the lens, and exposure that swings as things pass over bare ground.
func RandomLights(seed uint64, width, height, frames int) Scene {
	d := newDice(seed, randomSceneDice)
	scene := d.setting(seed, width, height, frames)
	from := EmptyShare * frames / 100
	scene.Weather, scene.Light.Clouds = Weather{Web: d.maybe(0.25, d.scale(4, 25))}, d.maybe(0.4, d.scale(0.05, 0.4))
	scene.Light.Step, scene.Light.StepAt = d.maybe(0.4, d.between(-0.5, 0.3)), from+d.IntN(frames/2)
	if d.chance(0.4) {
		scene.Bare, scene.Rough = d.between(0.85, 1), d.maybe(0.4, d.scale(0.005, 0.03))
	} else if d.chance(0.7) {
		scene.Light.Lamp = d.lamp(scene)
		scene.Light.Lamp.At, scene.Light.Lamp.Gain = from+d.IntN(frames/3), scene.Light.Lamp.Gain*d.between(1, 1.5)
	}
	if d.chance(0.25) {
		scene.Light.GreyAt, scene.Light.Beam = from+d.IntN(frames/2), d.between(0.3, 1.2)
	}
	if scene.Weather.Web > 0 && d.chance(0.7) {
		from = 0
	}
	d.populate(&scene, d.scale(25, 90), from)
	scene.Objects = scene.Objects[:min(len(scene.Objects), 3)]
	for i := range scene.Objects {
		if o := &scene.Objects[i]; scene.Bare > 0 { // a wide, soft dimming round it
			o.Cast = Cast{Depth: d.between(0.1, 0.5), DX: 0.6 * d.NormFloat64(), DY: -d.between(0.3, 1.5), Penumbra: int(d.scale(10, 40))}
		}
	}
	return scene
}

// setting draws all but the objects and the camera's movement.
func (d dice) setting(seed uint64, width, height, frames int) Scene {
	scene := Scene{
		Width: width, Height: height, Frames: frames, Seed: seed,
		Rough: d.maybe(0.4, d.scale(0.02, 0.3)), Posts: int(d.maybe(0.1, d.between(1, 4))),
		Light: Light{
			Drift:  d.maybe(0.3, d.NormFloat64()*0.2),
			Step:   d.maybe(0.2, d.NormFloat64()*0.2),
			StepAt: d.IntN(frames),
			Uneven: d.between(0, 1),
			Haze:   d.maybe(0.15, d.between(0.2, 0.75)),
			Clouds: d.maybe(0.25, d.scale(0.02, 0.3)),
			GreyAt: int(d.maybe(0.25, 1)),
		},
		Weather: Weather{
			Sway:   d.maybe(0.22, d.scale(0.4, 7)),
			Ripple: d.maybe(0.04, d.scale(0.03, 0.35)),
			Rain:   d.maybe(0.06, d.scale(2, 60)),
			Web:    d.maybe(0.03, d.scale(2, 20)),
		},
		Camera: Camera{
			Noise:       d.scale(0.3, 7),
			ColourNoise: d.maybe(0.7, d.scale(0.2, 3)),
			Flare:       d.maybe(0.6, d.between(-12, 25)),
			Softness:    d.maybe(0.85, d.between(0, 1.6)),
			Unsteady:    d.maybe(0.5, d.between(0, 0.4)),
			Quality:     int(d.maybe(0.35, d.between(35, 97))),
		},
	}
	if d.chance(0.05) {
		scene.Light.GreyAt, scene.Light.Beam = 1+d.IntN(frames), d.between(0.3, 1.2)
	}
	if d.chance(0.12) {
		scene.Light.Lamp = d.lamp(scene)
	}
	return scene
}

func (d dice) lamp(scene Scene) Lamp {
	lamp := Lamp{
		Gain: d.scale(0.15, 4), Glare: d.maybe(0.3, d.scale(5, 70)), Blue: d.maybe(0.5, d.NormFloat64()*0.15),
		X: d.between(0, float64(scene.Width)), Y: d.between(0, float64(scene.Height)), DX: d.maybe(0.2, d.NormFloat64()*2),
		Width: d.scale(50, 400), Height: d.scale(40, 250), Edge: d.scale(0.5, 80), Dapple: d.maybe(0.25, d.scale(8, 40)),
		At: d.IntN(scene.Frames), Fade: int(d.maybe(0.4, d.between(1, 20))),
	}
	if d.chance(0.3) { // it goes off
		lamp.Gain, lamp.Glare = -d.between(0.15, 0.65), 0
	}
	return lamp
}

// populate adds objects of about one size, each of which is in view at some time from a frame on.
func (d dice) populate(scene *Scene, size float64, from int) {
	sun, shape, camouflage := d.cast(), Shape(d.IntN(4)), d.between(0, 0.6)
	heading, pace := d.between(0, 2*math.Pi), d.scale(0.01, 0.15)*(size+15)
	// What is near is seldom faint, and fog needs no help.
	faint := d.maybe(min(8/size, 0.3), d.between(0.3, 0.8)) * (1 - scene.Light.Haze)
	plain, lanes := d.maybe(min(12/size, 0.3), d.between(0.3, 1)), d.lanes(scene)
	afloat, thermal := scene.Weather.Surf+scene.Weather.Glints > 0, d.chance(0.04)
	if thermal {
		scene.Light.GreyAt, scene.Light.Haze, scene.Camera.Softness = 1, d.between(0.4, 0.8), d.between(1, 2.5)
	}
	if afloat || thermal || d.chance(0.15) {
		sun = Cast{Reflection: d.maybe(0.4, d.between(0.05, 0.5))}
	}
	count := d.scale(1.3, 4.5) * math.Sqrt(50/size) * (1 + pace*float64(scene.Frames-from)/(float64(scene.Width)+size))
	for range max(int(count), 1) {
		o := d.object(shape, size*d.scale(0.5, 1.6))
		o.From, o.Cast, o.Camouflage, o.Faint = from, sun, camouflage, faint*d.between(0.6, 1.1)
		switch {
		case thermal:
			o.Plain = d.between(190, 400)
		case d.chance(plain):
			o.Plain = d.scale(10, 240)
		}
		if afloat && o.Shape == Vehicle {
			o.Wake = d.maybe(0.7, d.between(1, 5))
		}
		if !afloat && !thermal && d.chance(0.15) {
			o.Cast = d.cast()
		}
		// A shadow needs something that casts it, though that may be above the picture.
		o.Cast.Depth, o.Unseen = o.Cast.Depth*(1-o.Faint), o.Cast.Penumbra > 3 && d.chance(0.06)
		if lanes == nil {
			d.steer(&o, scene, heading+d.maybe(0.5, math.Pi)+d.maybe(0.5, d.NormFloat64()), pace*d.scale(0.5, 1.6))
		} else {
			d.steer(&o, scene, heading, pace*d.scale(0.8, 1.3))
			lanes[d.IntN(len(lanes))].admit(&o)
		}
		scene.Objects = append(scene.Objects, o)
	}
}

// A lane is a point that a stream of traffic passes through.
type lane struct{ x, y float64 }

// lanes gives nil for most scenes.
func (d dice) lanes(scene *Scene) (lanes []lane) {
	for range int(d.maybe(0.35, d.between(1, 4))) {
		lanes = append(lanes, lane{d.between(0.1, 0.9) * float64(scene.Width), d.between(0.1, 0.9) * float64(scene.Height)})
	}
	return lanes
}

// admit shifts an object sideways into the lane.
func (l lane) admit(o *Object) {
	aside := ((l.x-o.X)*o.DY - (l.y-o.Y)*o.DX) / (o.DX*o.DX + o.DY*o.DY)
	o.X, o.Y = o.X+aside*o.DY, o.Y-aside*o.DX
}

// steer gives an object a course through the picture.
func (d dice) steer(o *Object, scene *Scene, heading, speed float64) {
	o.DX, o.DY = speed*math.Cos(heading), 0.6*speed*math.Sin(heading)
	o.Growth, o.Smear = d.maybe(0.4, d.NormFloat64()*0.008), int(d.maybe(0.4, min(math.Abs(o.DX)*d.between(0.3, 1), 7)))
	if o.Shape != Vehicle {
		o.Gait, o.Wander = d.maybe(0.85, d.scale(0.02, 0.2)), d.maybe(0.5, speed*d.between(1, 8))
	}
	passing := o.From + d.IntN(scene.Frames-o.From)
	// What rests can only be known if the scene was once seen without it.
	if o.From > 0 && d.chance(0.25) || d.chance(0.05) {
		o.Stop, o.Go = passing-d.IntN(passing+1), passing+d.IntN(scene.Frames)
	}
	o.X = d.between(0, float64(scene.Width)) - o.DX*o.moved(passing)
	o.Y = d.between(0, float64(scene.Height)) - o.DY*o.moved(passing)
}

func (d dice) object(usual Shape, size float64) Object {
	o := Object{Shape: usual}
	if d.chance(0.3) {
		o.Shape = Shape(d.IntN(4))
	}
	aspect := []float64{Person: d.between(0.3, 0.5), Vehicle: d.scale(0.9, 2.6), Lump: d.scale(0.4, 2.5), Animal: d.scale(1, 2.4)}[o.Shape]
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
