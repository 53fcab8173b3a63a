package subtract

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/samples"
)

// The network was fitted to samples.Random, which shares no object or course
// with these scenes.
func TestScenes(t *testing.T) {
	for name, least := range map[string]float64{
		"demo": 0.93, "plain": 0.95, "shadows": 0.94, "drift": 0.95, "switch": 0.95, "night": 0.94, "cut": 0.9,
		"sway": 0.93, "water": 0.93, "rain": 0.93, "jitter": 0.93, "pan": 0.92, "zoom": 0.91, "sweep": 0.65,
		"stops": 0.95, "leaves": 0.95, "distant": 0.8, "crowd": 0.97,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := shoot(named(t, name))
			masks := f.masks(t, Options{})
			counts := f.count(masks, 0, len(masks))
			if counts.FMeasure() < least {
				t.Errorf("F-measure is %.3f, want at least %.2f", counts.FMeasure(), least)
			}
			if name == "sweep" {
				return // too brief a view of anything to look ahead in
			}
			if first := f.count(masks, 0, 1).FMeasure(); first < least-0.1 {
				t.Errorf("the first frame's F-measure is %.3f", first)
			}
			if shade := bytes.Count(slices.Concat(f.truths...), []byte{samples.Shadow}); counts.ShadowErrors*10 > int64(shade) {
				t.Errorf("%d of %d pixels of shadow are marked", counts.ShadowErrors, shade)
			}
		})
	}
}

func TestLittleIsMarkedWhenOnlyTheSceneChanges(t *testing.T) {
	// The most pixels in a million that may be marked. The darkest ripples,
	// and a few leaves, pass for small objects.
	for name, most := range map[string]int64{"drift": 50, "switch": 50, "night": 50, "cut": 50, "sway": 100, "jitter": 50, "pan": 50, "water": 1500} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(4) {
				scene := named(t, name)
				scene.Objects, scene.Frames, scene.Seed = nil, 160, seed
				f := shoot(scene)
				if counts := f.count(f.masks(t, Options{}), 0, scene.Frames); counts.FP*1_000_000 > most*counts.Pixels() {
					t.Errorf("scene %d: %d pixels are marked", seed, counts.FP)
				}
			}
		})
	}
}

// parking has a car that rests in the middle of a small picture.
func parking(from, until int) samples.Scene {
	return samples.Scene{
		Width: 160, Height: 120, Frames: 400, Seed: 3, Camera: samples.Camera{Noise: 2, Softness: 0.5},
		Objects: []samples.Object{{Shape: samples.Vehicle, Width: 50, Height: 30, X: 80 - 4*float64(from), Y: 60, DX: 4, Stop: from, Go: until}},
	}
}

func TestStoppedObjectStaysUntilAbsorbed(t *testing.T) {
	f := shoot(parking(80, math.MaxInt32))
	for _, test := range []struct {
		after         time.Duration
		marked, clear int // the last frame with the car, and the first without
	}{{0, 400, 400}, {Never, 400, 400}, {6 * time.Second, 200, 250}} {
		// The short window has forgotten the empty road long before the end.
		masks := f.masks(t, Options{Window: 25, AbsorbAfter: test.after})
		if recall := f.count(masks, test.marked-10, test.marked).Recall(); recall < 0.9 {
			t.Errorf("absorb after %v: recall is %.3f at frame %d", test.after, recall, test.marked)
		}
		if late := f.count(masks, test.clear, 400); late.TP+late.FP > 0 {
			t.Errorf("absorb after %v: %d pixels are marked after frame %d", test.after, late.TP+late.FP, test.clear)
		}
	}
}

func TestNoGhostWhereSomethingLeft(t *testing.T) {
	// The car is there for all of the priming, so the model starts with it.
	for seed := range uint64(8) {
		scene := parking(0, 200)
		scene.Seed = seed
		f := shoot(scene)
		if after := f.count(f.masks(t, Options{Window: 64}), 235, 400); after.FP > 0 {
			t.Errorf("scene %d: %d pixels are marked after the car has gone", seed, after.FP)
		}
	}
}

// backgroundError is the root mean square distance from the empty, noiseless scene.
func backgroundError(t *testing.T, scene samples.Scene, relight func(frame int, pix []byte), options Options, frame int) (rms float64) {
	t.Helper()
	f := shoot(scene)
	scene.Objects, scene.Camera.Noise, scene.Camera.ColourNoise = nil, 0, 0
	want, _ := samples.NewRenderer(scene).Frame(frame)
	if relight != nil {
		relight(frame, want)
		for i := range f.frames {
			relight(i, f.pix(i))
		}
	}
	got := make([]byte, len(want))
	f.play(t, f.primed(t, options), 0, frame+1, func(i int, r *Result) {
		if i == frame {
			r.DrawBackground(got)
		}
	})
	for i := range got {
		rms += math.Pow(float64(got[i])-float64(want[i]), 2) / float64(len(got))
	}
	return math.Sqrt(rms)
}

func TestBackgroundIsTheEmptyScene(t *testing.T) {
	for _, test := range []struct {
		name    string
		options Options
		frame   int
		most    float64
	}{
		{"plain", Options{}, 0, 1.5},
		{"switch", Options{}, 200, 2},
		{"crowd", Options{}, 0, 8},
		// Stretching the reduced background would be out by 9.
		{"plain", Options{Scale: 0.25}, 0, 4},
	} {
		if rms := backgroundError(t, named(t, test.name), nil, test.options, test.frame); rms > test.most {
			t.Errorf("%s at scale %v: the background is out by %.2f levels", test.name, test.options.Scale, rms)
		}
	}
}

// A solver that gave only the mean light would fail this.
func TestALampOnPartOfTheViewIsInTheBackground(t *testing.T) {
	for seed := range uint64(4) {
		scene := traffic(seed, 200)
		lamp := func(frame int, pix []byte) {
			for at, level := range pix {
				if frame/25%2 == 1 && at/3%scene.Width < 70 {
					pix[at] = level / 2
				}
			}
		}
		found := backgroundError(t, scene, lamp, Options{}, 185)
		fixed := backgroundError(t, scene, lamp, Options{Solver: decompose.Options{Rank: 1}}, 185)
		if found > 3 || fixed < 3*found {
			t.Errorf("scene %d: the background is out by %.1f levels, and at rank 1 by %.1f", seed, found, fixed)
		}
	}
}

func TestNoGhostBesideSomethingThatMovedAlong(t *testing.T) {
	for seed := range uint64(6) {
		// A box stands for over half of the opening, and then just beside that place.
		f := shoot(samples.Scene{Width: 160, Height: 120, Frames: 128, Seed: seed, Camera: samples.Camera{Noise: 2, Softness: 0.5}})
		for i := range f.frames {
			left := 40 + i/70*40
			for y := 45; y < 75; y++ {
				for x := left; x < left+46; x++ {
					copy(f.pix(i)[3*(y*160+x):], []byte{200, 40, 220})
					f.truths[i][y*160+x] = samples.Foreground
				}
			}
		}
		if score := f.count(f.masks(t, Options{}), 0, len(f.frames)).FMeasure(); score < 0.85 {
			t.Errorf("scene %d: F-measure is %.3f", seed, score)
		}
	}
}

func TestEveryMethodFollowsTheLight(t *testing.T) {
	scene := parking(30, 40)
	scene.Frames, scene.Light = 64, samples.Light{Drift: -0.4, Uneven: 0.6}
	f := shoot(scene)
	for _, method := range []string{"altproj", "gd", "pcp", "nonconvex"} {
		options := Options{Solver: decompose.Options{Method: method}}
		if score := f.count(f.masks(t, options), 0, scene.Frames).FMeasure(); score < 0.92 {
			t.Errorf("%s: F-measure is %.3f", method, score)
		}
		if rms := backgroundError(t, scene, nil, options, 35); rms > 3 {
			t.Errorf("%s: the background is out by %.2f levels", method, rms)
		}
	}
}

func TestSettingsKeepTheirMeaning(t *testing.T) {
	f := shoot(named(t, "stops"))
	want := f.count(f.masks(t, Options{}), 0, len(f.frames)).FMeasure()
	for name, changed := range map[string]*film{
		"doubled":  f.remapped(2*320+1, 2*240+1, func(x, y int) (int, int) { return min(x/2, 319), min(y/2, 239) }),
		"mirrored": f.remapped(320, 240, func(x, y int) (int, int) { return 319 - x, y }),
		"5 fps":    f.every(5),
	} {
		if got := changed.count(changed.masks(t, Options{}), 0, len(changed.frames)).FMeasure(); math.Abs(got-want) > 0.02 {
			t.Errorf("%s: F-measure moves from %.3f to %.3f", name, want, got)
		}
	}
}

func TestSensitivityMarksMore(t *testing.T) {
	f, before := shoot(parking(30, 40)), int64(0)
	for _, sensitivity := range []float64{0.1, 0.5, 0.9} {
		counts := f.count(f.masks(t, Options{Sensitivity: sensitivity}), 0, 80)
		if counts.TP+counts.FP <= before {
			t.Errorf("sensitivity %v marks %d pixels, and less marked %d", sensitivity, counts.TP+counts.FP, before)
		}
		before = counts.TP + counts.FP
	}
}

func TestOnlyAMovingCameraIsAligned(t *testing.T) {
	moved := func(name, mode string) (count int) {
		scene := named(t, name)
		scene.Frames = 64
		f := shoot(scene)
		f.play(t, f.primed(t, Options{Align: mode}), 0, scene.Frames, func(_ int, r *Result) {
			if r.background.pose != align.Rest {
				count++
			}
		})
		return count
	}
	if fixed, off, shaken := moved("plain", "auto"), moved("jitter", "off"), moved("jitter", "auto"); fixed > 0 || off > 0 || shaken < 56 {
		t.Errorf("of 64 frames, %d moved on a fixed camera, %d with alignment off, and %d on a shaking one", fixed, off, shaken)
	}
}

func TestRegionLimitsMasksAndObjects(t *testing.T) {
	scene := parking(30, 40)
	scene.Frames = 64
	f, region := shoot(scene), make([]byte, 160*120)
	for i := range region {
		region[i] = byte(i % 160 / 80)
	}
	f.play(t, f.primed(t, Options{Region: &image.Gray{Pix: region, Stride: 160, Rect: image.Rect(0, 0, 160, 120)}, Scale: 0.5}), 0, 40, func(i int, r *Result) {
		mask := make([]byte, len(region))
		r.DrawMask(mask)
		for at, mark := range mask {
			if mark > 0 && region[at] == 0 {
				t.Fatalf("frame %d is marked outside the region", i)
			}
		}
		if objects := r.Objects(); i == 35 && (len(objects) != 1 || !objects[0].Box.In(image.Rect(80, 42, 110, 78)) || objects[0].Area < 400) {
			t.Errorf("the car's right half is described as %+v", objects)
		}
	})
}

func TestAnySizeAndLength(t *testing.T) {
	for _, size := range [][3]int{{8, 8, 1}, {9, 31, 2}, {161, 121, 9}, {700, 9, 17}} {
		f := shoot(samples.Scene{Width: size[0], Height: size[1], Frames: size[2], Camera: samples.Camera{Noise: 1}})
		// Unprimed too, as when a stream starts.
		for _, s := range []*Subtractor{f.primed(t, Options{Scale: 0.34}), f.subtractor(t, Options{})} {
			if counts := f.count(f.firstMasks(t, s, size[2]), 0, size[2]); counts.FP > 0 {
				t.Errorf("%v: %d pixels of an empty scene are marked", size, counts.FP)
			}
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]Options{
		"window is 1": {Window: 1}, "absorb-after": {AbsorbAfter: -1}, "sensitivity is NaN": {Sensitivity: math.NaN()},
		"align": {Align: "yes"}, "scale is 2": {Scale: 2}, "rank is 99": {Solver: decompose.Options{Rank: 99}},
		"region is 1x1": {Region: image.NewGray(image.Rect(0, 0, 1, 1))}, "fps is -1": {FPS: -1},
	} {
		options.Size = image.Pt(16, 16)
		if _, err := New(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
