package subtract

import (
	"image"
	"slices"
	"testing"

	"github.com/bgsplit/bgsplit/samples"
)

func TestAMovingCameraFindsWhatMovesAndSaysSo(t *testing.T) {
	for name, camera := range map[string]samples.Camera{
		"pan": {Pan: 3}, "quick pan": {Pan: -12}, "zoom": {Zoom: 0.006}, "in the hand": {Pan: 1, Wobble: 10}, "from a car": {Pan: 4, Parallax: 0.4},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(3) {
				scene := emptyScene(seed, 60)
				scene.Width, scene.Height, scene.Camera, scene.Camera.Noise, scene.Camera.Softness = 240, 160, camera, 2, 0.5
				scene.Objects = []samples.Object{{Shape: samples.Vehicle, Width: 60, Height: 34, X: 70, Y: 90, DX: camera.Pan + 1.5}}
				f, moving := shoot(scene), 0
				var masks [][]byte
				f.play(t, f.primed(t, Options{}), 0, scene.Frames, func(_ int, r *Result) {
					if masks = append(masks, r.Mask().Pix); r.Change() == Moving {
						moving++
					}
				})
				if score := f.count(masks, 0, scene.Frames).FMeasure(); score < 0.8 || moving < scene.Frames/2 {
					t.Errorf("scene %d: F-measure is %.3f, and %d frames say that the camera moves", seed, score, moving)
				}
				// With no look ahead, all the ground is new.
				if unprimed := f.count(oneByOne(t, f.subtractor(t, Options{}), f.frames), 20, scene.Frames).FMeasure(); unprimed < 0.7 {
					t.Errorf("scene %d: unprimed, F-measure is %.3f", seed, unprimed)
				}
			}
		})
	}
}

// patrol shows a part of a wide film, which starts at the column that left gives for each frame.
func (f *film) patrol(width int, left func(frame int) int) *film {
	g := &film{size: image.Pt(width, f.size.Y), fps: f.fps}
	for i := range f.frames {
		one := &film{size: f.size, frames: f.frames[i : i+1], truths: f.truths[i : i+1]}
		part := one.remapped(width, f.size.Y, func(x, y int) (int, int) { return x + left(i), y })
		g.add(part.pix(0), part.truths[0])
	}
	return g
}

func TestAPatrolRemembersTheViewsThatItComesBackTo(t *testing.T) {
	for seed := range uint64(3) {
		// A car parks in the first view while the camera looks elsewhere.
		scene := emptyScene(seed, 300)
		scene.Width, scene.Objects = 400, []samples.Object{{Shape: samples.Vehicle, Width: 50, Height: 30, X: 70, Y: 60, From: 130}}
		f := shoot(scene).patrol(160, func(i int) int { return min(max(8*min(i-50, 220-i), 0), 240) })
		f.bothWays(t, func(way string, masks [][]byte, changes []Change) {
			if told := slices.Compact(changes); !slices.Equal(told, []Change{"", Moving, "", Moving, ""}) {
				t.Errorf("scene %d, %s: changes are %q", seed, way, told)
			}
			if marked, score := f.count(masks, 0, 200).FP, f.count(masks, 220, 300).FMeasure(); marked > 200 || score < 0.85 {
				t.Errorf("scene %d, %s: %d pixels of empty views are marked, and F-measure on the return is %.3f", seed, way, marked, score)
			}
		})
	}
}
