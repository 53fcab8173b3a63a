package samples

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// named turns the plain scene into each scene that has a name.
var named = map[string]func(*Scene){
	"plain":   func(*Scene) {},
	"shadows": castShadows,
	"drift":   func(s *Scene) { s.Light = Light{Drift: -0.45, Uneven: 0.4} },
	"switch":  func(s *Scene) { s.Light = Light{Step: -0.35, StepAt: 120, Uneven: 0.2} },
	"night":   func(s *Scene) { s.Light = Light{Step: -0.3, StepAt: 120, GreyAt: 120} },
	"cut":     func(s *Scene) { s.CutAt = 100 },
	"sway":    func(s *Scene) { s.Weather.Sway = 2 },
	"water":   func(s *Scene) { s.Weather.Ripple = 0.15 },
	"rain":    func(s *Scene) { s.Weather.Rain = 25 },
	"jitter":  func(s *Scene) { s.Camera.Jitter = 2.5 },
	"pan":     func(s *Scene) { s.Camera.Pan = 0.4 },
	"sweep": func(s *Scene) {
		s.Camera.Pan = 3
		for i := range s.Objects {
			s.Objects[i].DX = 3 + 1.3*s.Objects[i].DX
		}
	},
	"zoom":  func(s *Scene) { s.Camera.Zoom = -0.0015 },
	"stops": addStopper,
	"leaves": func(s *Scene) {
		s.Objects = append(s.Objects, Object{Shape: Vehicle, Width: 64, Height: 36, X: 110, Y: 40, DX: 3, Go: 150})
	},
	"distant": func(s *Scene) {
		for i := range s.Objects {
			s.Objects[i].Width, s.Objects[i].Height = s.Objects[i].Width/6+1, s.Objects[i].Height/6+1
		}
	},
	"crowd": func(s *Scene) {
		s.Objects = nil
		d := newDice(0, 0)
		for range 85 {
			// Each passes through the picture at some time, on a course of its own.
			dy, dx := math.Sincos(d.between(0, 2*math.Pi))
			speed, when := d.between(4, 10), d.between(-20, 270)
			s.Objects = append(s.Objects, Object{
				Shape: Lump, Width: 100, Height: 100, DX: dx * speed, DY: dy * speed,
				X: d.between(0, 320) - dx*speed*when, Y: d.between(0, 240) - dy*speed*when,
			})
		}
	},
	"demo": func(s *Scene) {
		addStopper(s)
		castShadows(s)
		s.Light = Light{Step: -0.2, StepAt: 170, Uneven: 0.3}
		s.Weather.Sway, s.Camera.Jitter = 1, 0.7
	},
}

func castShadows(s *Scene) {
	for i := range s.Objects {
		s.Objects[i].Cast = Cast{Depth: 0.45, DX: 0.9, DY: 0.3, Penumbra: 1, Blue: 0.06}
	}
}

func addStopper(s *Scene) {
	s.Objects = append(s.Objects, Object{
		Shape: Vehicle, Width: 64, Height: 36, X: -110, Y: 40, DX: 4, Stop: 60, Go: math.MaxInt32,
	})
}

// Names lists the scenes that Named knows.
func Names() []string { return slices.Sorted(maps.Keys(named)) }

// Named gives ten seconds of people and vehicles passing a camera, with the
// difficulty that the name describes. Change its Seed for other scenery.
func Named(name string) (Scene, error) {
	change, ok := named[name]
	if !ok {
		return Scene{}, fmt.Errorf("no scene is named %q: choose from %s", name, strings.Join(Names(), ", "))
	}
	scene := Scene{
		Width: 320, Height: 240, Frames: 250, Seed: 1,
		Camera: Camera{Noise: 2, ColourNoise: 0.7, Softness: 0.6},
		Objects: []Object{
			{Shape: Person, Width: 26, Height: 66, X: 40, Y: 110, DX: 1.6, DY: 0.05},
			{Shape: Vehicle, Width: 84, Height: 46, X: 260, Y: 180, DX: -3},
			{Shape: Person, Width: 30, Height: 76, X: 440, Y: 135, DX: -1.8},
			{Shape: Vehicle, Width: 92, Height: 52, X: -480, Y: 196, DX: 3.2},
		},
	}
	change(&scene)
	return scene, nil
}
