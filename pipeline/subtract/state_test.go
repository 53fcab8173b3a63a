package subtract

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/samples"
)

func (f *film) saved(t testing.TB, options Options, frames int) []byte {
	t.Helper()
	s := f.primed(t, options)
	f.firstMasks(t, s, frames)
	var state bytes.Buffer
	check(t, s.WriteState(&state))
	return state.Bytes()
}

func TestResumeAndCoresChangeNothing(t *testing.T) {
	for _, name := range []string{"demo", "pan", "cut"} {
		scene := named(t, name)
		scene.Frames = 160
		f, options := shoot(scene), Options{Scale: 0.5}
		outputs := func(s *Subtractor, from int) (all [][]byte) {
			f.play(t, s, from, scene.Frames, func(_ int, r *Result) {
				both := make([]byte, 4*scene.Width*scene.Height)
				r.DrawMask(both[:len(both)/4])
				r.DrawBackground(both[len(both)/4:])
				all = append(all, both)
			})
			return all
		}
		whole := outputs(f.primed(t, options), 0)
		for threads, stop := range []int{0, 40, 104} {
			s := f.subtractor(t, Options{Scale: 0.5, Solver: decompose.Options{Threads: 2*threads + 1}})
			check(t, s.ReadState(bytes.NewReader(f.saved(t, options, stop))))
			if !slices.EqualFunc(outputs(s, stop), whole[stop:], bytes.Equal) {
				t.Errorf("%s: resuming at frame %d on %d threads changes the results", name, stop, 2*threads+1)
			}
		}
	}
}

func TestLoadedModelKnowsWhatTheVideoNeverShows(t *testing.T) {
	scene := named(t, "plain")
	scene.Frames, scene.Objects = 48, nil
	state := shoot(scene).saved(t, Options{}, scene.Frames)
	scene.Objects = []samples.Object{{Shape: samples.Vehicle, Width: 80, Height: 44, X: 150, Y: 150}}
	parked := shoot(scene)
	for _, test := range []struct {
		options Options
		marked  bool
	}{{Options{}, true}, {Options{AbsorbAfter: 1}, false}, {Options{AbsorbAfter: 1, Freeze: true}, true}} {
		s := parked.subtractor(t, test.options)
		check(t, s.ReadState(bytes.NewReader(state)))
		s.Rewind()
		recall := parked.count(parked.firstMasks(t, s, scene.Frames), 32, scene.Frames).Recall()
		if test.marked && recall < 0.85 || !test.marked && recall > 0.05 {
			t.Errorf("%+v: recall of the parked car is %.3f", test.options, recall)
		}
	}
}

func tinyFilm(width int) *film {
	return shoot(samples.Scene{Width: width, Height: 16, Frames: 16, Camera: samples.Camera{Noise: 2}})
}

func TestUnsuitableStateIsRefusedByName(t *testing.T) {
	f := tinyFilm(16)
	state := f.saved(t, Options{}, 8)
	for want, err := range map[string]error{
		"16x16, and these are 24x16": tinyFilm(24).subtractor(t, Options{}).ReadState(bytes.NewReader(state)),
		"scale of 1/1":               f.subtractor(t, Options{Scale: 0.5}).ReadState(bytes.NewReader(state)),
		"version is 9":               f.subtractor(t, Options{}).ReadState(bytes.NewReader(append([]byte{9}, state[1:]...))),
		"unexpected EOF":             f.subtractor(t, Options{}).ReadState(bytes.NewReader(state[:len(state)-1])),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Whatever is read, the subtractor must not panic then or later.
func FuzzResume(f *testing.F) {
	film, options := tinyFilm(16), Options{Scale: 0.5, Window: 8}
	f.Add(film.saved(f, options, 8))
	f.Fuzz(func(t *testing.T, state []byte) {
		s := film.subtractor(t, options)
		if s.ReadState(bytes.NewReader(state)) != nil {
			return
		}
		results, _ := s.ApplyAll(t.Context(), film.frames[8:])
		for _, r := range results {
			mask := make([]byte, 16*16)
			r.DrawMask(mask)
			r.DrawBackground(make([]byte, 3*16*16))
			if bytes.Count(mask, []byte{0})+bytes.Count(mask, []byte{255}) != len(mask) {
				t.Error("a mask has values other than 0 and 255")
			}
		}
	})
}
