package align

import (
	"image"
	"testing"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/samples"
)

func TestFlowTellsAnObjectFromTheGround(t *testing.T) {
	const pan = 7
	for seed := range uint64(4) {
		// One object keeps up with the camera, and the other passes quickly.
		for speed, wantAlong := range map[float64]float32{pan: -1, -3: 1} {
			scene := samples.Scene{Width: width, Height: height, Frames: 2, Seed: seed, Rough: 0.2, Camera: samples.Camera{Pan: pan, Noise: 1, Softness: 0.5}}
			scene.Objects = []samples.Object{{Shape: samples.Vehicle, Width: 110, Height: 70, X: 160, Y: 120, DX: speed}}
			renderer, frames := samples.NewRenderer(scene), [2]*picture.Picture{}
			var truth []byte
			for i := range frames {
				var pix []byte
				pix, truth = renderer.Frame(i)
				frames[i] = picture.New(width, height)
				picture.NewGrid(width, height, 1).Reduce(frames[i], picture.BGR{Pix: pix, Stride: 3 * width})
			}
			motion := new(Flow).Find(frames[1], frames[0], Shift(pan, 0))
			var object, right, ground, restless int
			for i, label := range truth {
				// On plain paint, where the ground's motion explains a pixel as well, there is no flow to find.
				if label == samples.Foreground && frames[1].Difference(i, frames[0], i+pan) > 10 {
					if object++; motion.Speed[i] > 0 && motion.Along[i]*wantAlong > 0 {
						right++
					}
				} else if !image.Pt(i%width, i/width).In(image.Rect(80, 60, 240, 180)) {
					if ground++; motion.Speed[i] > 0 {
						restless++
					}
				}
			}
			if 10*right < 8*object || 20*restless > ground {
				t.Errorf("scene %d, speed %v: %d of the object's %d pixels move rightly, and %d of the ground's %d move", seed, speed, right, object, restless, ground)
			}
		}
	}
}
