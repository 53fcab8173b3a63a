package subtract

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bgsplit/bgsplit/samples"
)

// paint sets a part of some frames to a colour, with noise of up to so many levels.
func (f *film) paint(from, to int, box image.Rectangle, colour [3]byte, noise int, label byte) {
	random := rand.New(rand.NewPCG(uint64(from), 1))
	for i := from; i < to; i++ {
		for at := range f.truths[i] {
			if image.Pt(at%f.size.X, at/f.size.X).In(box) {
				grain := byte(random.IntN(noise + 1))
				copy(f.pix(i)[3*at:], []byte{colour[0] + grain, colour[1] + grain, colour[2] + grain})
				f.truths[i][at] = label
			}
		}
	}
}

// bothWays gives the masks and changes of a run, and of frames that come one at a time.
func (f *film) bothWays(t *testing.T, visit func(way string, masks [][]byte, changes []Change)) {
	t.Helper()
	for way, step := range map[string]int{"in batches": BatchSize, "one by one": 1} {
		s := f.subtractor(t, Options{})
		check(t, s.Prime(t.Context(), f.frames[:24]))
		var masks [][]byte
		var changes []Change
		for from := 0; from < len(f.frames); from += step {
			f.play(t, s, from, min(from+step, len(f.frames)), func(_ int, r *Result) {
				masks, changes = append(masks, r.Mask().Pix), append(changes, r.Change())
			})
		}
		visit(way, masks, changes)
	}
}

func emptyScene(seed uint64, frames int) samples.Scene {
	return samples.Scene{Width: 160, Height: 120, Frames: frames, Seed: seed, Rough: 0.1, Camera: samples.Camera{Noise: 2, Softness: 0.5}}
}

// standing has a car that has come by frame 45, and stays.
func standing(seed uint64, frames int) samples.Scene {
	scene := emptyScene(seed, frames)
	scene.Objects = []samples.Object{{Shape: samples.Vehicle, Width: 50, Height: 30, X: 80 - 6*45, Y: 60, DX: 6, Stop: 45, Go: frames}}
	return scene
}

func TestACloseUpIsAnObject(t *testing.T) {
	for seed := range uint64(3) {
		for _, width := range []int{70, 115} {
			f := shoot(emptyScene(seed, 120))
			f.paint(30, 120, image.Rect(20, 0, 20+width, 120), [3]byte{150, 30, 170}, 4, samples.Foreground)
			f.bothWays(t, func(way string, masks [][]byte, changes []Change) {
				if score := f.count(masks, 0, 120).FMeasure(); score < 0.9 || slices.Max(changes) != "" {
					t.Errorf("scene %d, %d wide, %s: F-measure is %.3f, and changes are %q", seed, width, way, score, slices.Compact(changes))
				}
			})
		}
	}
}

func TestABlankPictureIsToldAndNobodyIsForgotten(t *testing.T) {
	for seed, test := range []struct {
		want   Change
		colour [3]byte
		noise  int
		length int // some are waited out, and after others the view is recalled
	}{{SignalLost, [3]byte{200, 0, 0}, 0, 20}, {SignalLost, [3]byte{}, 0, 80}, {Covered, [3]byte{8, 8, 8}, 5, 80}, {Blinded, [3]byte{245, 245, 245}, 3, 20}} {
		f, back := shoot(standing(uint64(seed), 200)), 60+test.length
		f.paint(60, back, image.Rectangle{Max: f.size}, test.colour, test.noise, samples.Background)
		f.bothWays(t, func(way string, masks [][]byte, changes []Change) {
			if told := slices.Compact(slices.Clone(changes)); !slices.Equal(told, []Change{"", test.want, ""}) || changes[60] == "" || changes[back-1] == "" {
				t.Errorf("%s for %d frames, %s: changes are %q", test.want, test.length, way, told)
			}
			if marked, score := f.count(masks, 60, back).FP, f.count(masks, back+settling, 200).FMeasure(); marked > 0 || score < 0.9 {
				t.Errorf("%s for %d frames, %s: %d pixels are marked, and F-measure afterwards is %.3f", test.want, test.length, way, marked, score)
			}
		})
	}
}

func TestACutIsToldAndMarksNothing(t *testing.T) {
	for seed := range uint64(4) {
		scene := emptyScene(seed, 100)
		scene.CutAt = 45
		f := shoot(scene)
		f.bothWays(t, func(way string, masks [][]byte, changes []Change) {
			if told := slices.Compact(slices.Clone(changes)); changes[45] != Cut || len(told) != 3 || f.count(masks, 0, 100).FP > 0 {
				t.Errorf("scene %d, %s: changes are %q, and %d pixels are marked", seed, way, told, f.count(masks, 0, 100).FP)
			}
		})
	}
}

func TestWhoStandsThroughTheSwitchToInfraredStaysMarked(t *testing.T) {
	for seed := range uint64(4) {
		scene := standing(seed, 200)
		scene.Light, scene.Objects[0].Plain = samples.Light{GreyAt: 70, Beam: 0.8}, 15
		f := shoot(scene)
		if score := f.count(f.masks(t, Options{Window: 64}), 70, 200).FMeasure(); score < 0.8 {
			t.Errorf("scene %d: F-measure is %.3f", seed, score)
		}
	}
}

func TestAJumpInNoiseIsSoonLearned(t *testing.T) {
	for seed := range uint64(3) {
		scene := traffic(seed, 120)
		f := shoot(scene)
		scene.Camera.Noise = 18
		copy(f.frames[50:], shoot(scene).frames[50:])
		f.bothWays(t, func(way string, masks [][]byte, _ []Change) {
			if counts := f.count(masks, 75, 120); counts.Precision() < 0.85 || counts.Recall() < 0.6 {
				t.Errorf("scene %d, %s: a second later, precision is %.3f and recall %.3f", seed, way, counts.Precision(), counts.Recall())
			}
		})
	}
}

func TestFaintAndSmallThingsThatTravelAreFound(t *testing.T) {
	for name, test := range map[string]struct {
		ground, level byte
		side, noise   int
		sensitivity   float64
	}{
		"a black mouse on a grey floor": {ground: 130, level: 15, side: 14, noise: 3},
		"a point in a night sky":        {ground: 20, level: 200, side: 3, noise: 8},
		"twelve levels in fog":          {ground: 170, level: 182, side: 12, noise: 3},
		"five levels, when asked":       {ground: 100, level: 105, side: 16, noise: 2, sensitivity: 0.9},
	} {
		f := shoot(emptyScene(0, 60))
		f.paint(0, 60, image.Rectangle{Max: f.size}, [3]byte{test.ground, test.ground, test.ground}, test.noise, samples.Background)
		for i := 10; i < 60; i++ {
			f.paint(i, i+1, image.Rect(0, 0, test.side, test.side).Add(image.Pt(2*i, i)), [3]byte{test.level, test.level, test.level}, test.noise, samples.Foreground)
		}
		if counts := f.count(f.masks(t, Options{Sensitivity: test.sensitivity}), 0, 60); counts.Recall() < 0.8 || counts.FP > 3*counts.TP {
			t.Errorf("%s: recall is %.3f and precision %.3f", name, counts.Recall(), counts.Precision())
		}
	}
}

func TestSmallThingsInReducedFramesGetTheirOwnOutlines(t *testing.T) {
	for seed := range uint64(3) {
		scene := emptyScene(seed, 48)
		scene.Width, scene.Height = 640, 480
		scene.Objects = []samples.Object{{Shape: samples.Person, Width: 9, Height: 22, X: 200, Y: 240, DX: 3, Plain: 250}}
		f := shoot(scene)
		if score := f.count(f.masks(t, Options{Scale: 0.25}), 0, scene.Frames).FMeasure(); score < 0.85 {
			t.Errorf("scene %d: F-measure is %.3f", seed, score)
		}
	}
}
