package subtract

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/samples"
)

// traffic has cars that cross a small picture, the first of them in view from the start.
func traffic(seed uint64, frames int) samples.Scene {
	scene := samples.Scene{Width: 160, Height: 120, Frames: frames, Seed: seed, Camera: samples.Camera{Noise: 2, Softness: 0.5}}
	for i := range 1 + frames/20 {
		scene.Objects = append(scene.Objects, samples.Object{
			Shape: samples.Vehicle, Width: 44, Height: 26, X: 60 - 100*float64(i), Y: 30 + 30*float64(i%3), DX: 5,
		})
	}
	return scene
}

func TestOneByOneIsAsGoodAsARun(t *testing.T) {
	for seed := range uint64(3) {
		f := shoot(traffic(seed, 150))
		run := f.masks(t, Options{})
		primed := f.subtractor(t, Options{})
		check(t, primed.Prime(t.Context(), f.frames[:50]))
		if got, want := f.count(oneByOne(t, primed, f.frames), 0, 150).FMeasure(), f.count(run, 0, 150).FMeasure(); got < want-0.02 {
			t.Errorf("scene %d, primed: F-measure is %.3f, and a run's %.3f", seed, got, want)
		}
		unprimed := oneByOne(t, f.subtractor(t, Options{}), f.frames)
		if got, want := f.count(unprimed, 25, 150).FMeasure(), f.count(run, 25, 150).FMeasure(); got < want-0.02 {
			t.Errorf("scene %d, unprimed: F-measure after a second is %.3f, and a run's %.3f", seed, got, want)
		}
	}
}

func TestWarmUpKeepsWhatCameAndStayed(t *testing.T) {
	for seed := range uint64(3) {
		scene := parking(0, math.MaxInt32)
		scene.Frames, scene.Seed = 80, seed
		parked := shoot(scene)
		scene.Objects = nil
		empty := shoot(scene)
		for _, arrival := range []int{1, 5, 12, 30} {
			masks := oneByOne(t, parked.subtractor(t, Options{}), slices.Concat(empty.frames[:arrival], parked.frames[arrival:]))
			if recall := parked.count(masks, arrival, scene.Frames).Recall(); recall < 0.9 {
				t.Errorf("scene %d: recall of a car that is there from frame %d is %.3f", seed, arrival, recall)
			}
		}
	}
}

func TestCutIsFoundOneFrameAtATime(t *testing.T) {
	for seed := range uint64(3) {
		before, after := shoot(traffic(seed, 60)), shoot(traffic(seed+10, 60))
		s := before.primed(t, Options{})
		oneByOne(t, s, before.frames)
		counts := after.count(oneByOne(t, s, after.frames), settling+1, 20)
		if counts.FP*10 > counts.Pixels() {
			t.Errorf("scene %d: %d of %d pixels are wrongly marked soon after a cut", seed, counts.FP, counts.Pixels())
		}
	}
}

func timed(frames []image.Image, first, step time.Duration) (all []image.Image) {
	for i, frame := range frames {
		all = append(all, Timed{frame, first + time.Duration(i)*step})
	}
	return all
}

func TestGapsAreNotStandingTime(t *testing.T) {
	for seed := range uint64(3) {
		f := shoot(traffic(seed, 96))
		var model bytes.Buffer
		check(t, f.primed(t, Options{}).Save(&model))
		score := func(first, step time.Duration) float64 {
			s := f.subtractor(t, Options{})
			check(t, s.Load(bytes.NewReader(model.Bytes())))
			s.Rewind()
			return f.count(oneByOne(t, s, timed(f.frames, first, step)), 0, len(f.frames)).FMeasure()
		}
		want := score(0, time.Second/25)
		if late, sparse := score(time.Hour, time.Second/25), score(0, time.Minute); late != want || sparse < want-0.01 {
			t.Errorf("scene %d: F-measure is %.3f, but %.3f from a late start and %.3f at a frame a minute", seed, want, late, sparse)
		}
	}
}

func TestStoppedObjectIsAbsorbedAtAFrameAMinute(t *testing.T) {
	scene := parking(30, math.MaxInt32)
	scene.Frames, scene.Objects[0].X, scene.Objects[0].DX = 60, 80-20*30, 20
	f := shoot(scene)
	f.fps = 1.0 / 60
	s := f.subtractor(t, Options{})
	check(t, s.Prime(t.Context(), f.frames[:20]))
	masks := oneByOne(t, s, f.frames)
	if soon, later := f.count(masks, 30, 34).Recall(), f.count(masks, 45, 60).Recall(); soon < 0.9 || later > 0.05 {
		t.Errorf("recall is %.3f in the first three minutes, and %.3f after a quarter of an hour", soon, later)
	}
}

func TestSavedModelGoesOnExactly(t *testing.T) {
	// Within the warm-up, after it, and while a cut is in doubt.
	frames := slices.Concat(shoot(traffic(1, 70)).frames, shoot(traffic(2, 30)).frames)
	fresh := func() *Subtractor {
		s, err := New(Options{})
		check(t, err)
		return s
	}
	whole := oneByOne(t, fresh(), frames)
	for _, stop := range []int{1, 20, 61, 72} {
		first, second := fresh(), fresh()
		oneByOne(t, first, frames[:stop])
		var model bytes.Buffer
		check(t, first.Save(&model))
		check(t, second.Load(&model))
		if !slices.EqualFunc(oneByOne(t, second, frames[stop:]), whole[stop:], bytes.Equal) {
			t.Errorf("saving and loading after frame %d changes the masks", stop)
		}
	}
}

func TestResultDescribesItsFrameForGood(t *testing.T) {
	f := shoot(traffic(1, 60))
	for _, scale := range []float64{1, 0.5, 0.34} {
		s := f.primed(t, Options{Scale: scale})
		r, err := s.Apply(t.Context(), f.frames[0])
		check(t, err)
		mask, background := r.Mask().Pix, r.Background().Pix
		oneByOne(t, s, f.frames[1:])
		if !bytes.Equal(mask, r.Mask().Pix) || !bytes.Equal(background, r.Background().Pix) {
			t.Errorf("scale %v: later frames changed a result", scale)
		}
		levels := map[byte]bool{}
		for i, confidence := range r.Confidence().Pix {
			if levels[confidence] = true; confidence >= 128 != (mask[i] > 0) {
				t.Fatalf("scale %v: pixel %d has confidence %d and mask %d", scale, i, confidence, mask[i])
			}
		}
		if objects := r.Objects(); len(levels) < 50 || len(objects) != 1 || !image.Pt(60, 30).In(objects[0].Box) {
			t.Errorf("scale %v: %d levels of confidence, and objects %v", scale, len(levels), objects)
		}
	}
}

func TestSubtractorsShareNothing(t *testing.T) {
	f := shoot(traffic(1, 60))
	want := oneByOne(t, f.subtractor(t, Options{}), f.frames)
	var all sync.WaitGroup
	for range 4 {
		s := f.subtractor(t, Options{})
		all.Go(func() {
			for i, frame := range f.frames {
				if r, err := s.Apply(t.Context(), frame); err != nil || !bytes.Equal(r.Mask().Pix, want[i]) {
					t.Errorf("frame %d differs beside other subtractors: %v", i, err)
					return
				}
			}
		})
	}
	all.Wait()
}

func TestEndedContextIsAnError(t *testing.T) {
	f := tinyFilm(16)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := f.subtractor(t, Options{})
	if _, err := s.Apply(ctx, f.frames[0]); !errors.Is(err, context.Canceled) || !errors.Is(s.Prime(ctx, f.frames), context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCoresThatShareAFrameChangeNothing(t *testing.T) {
	for _, name := range []string{"crowd", "jitter"} {
		scene := named(t, name)
		scene.Frames = 40
		f := shoot(scene)
		masks := func(threads int) [][]byte {
			return oneByOne(t, f.subtractor(t, Options{Solver: decompose.Options{Threads: threads}}), f.frames)
		}
		if alone := masks(1); !slices.EqualFunc(masks(2), alone, bytes.Equal) || !slices.EqualFunc(masks(5), alone, bytes.Equal) {
			t.Errorf("%s: the masks depend on the number of threads", name)
		}
	}
}
