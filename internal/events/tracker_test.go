package events

import (
	"encoding/json"
	"image"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

var thing = []subtract.Object{{Box: image.Rect(10, 20, 40, 60), Area: 900}}

// A notifier is a Tracker that tells a function of each start and end.
type notifier struct {
	*Tracker
	notify  func(e Event, ended bool)
	horizon time.Duration
}

func newNotifier(rules Rules, pixels int, fps float64, notify func(e Event, ended bool)) *notifier {
	return &notifier{Tracker: NewTracker(rules, pixels, fps), notify: notify}
}

func (n *notifier) Add(frame int, at time.Duration, objects []subtract.Object) {
	n.tell(n.Tracker.Add(frame, at, objects, ""))
}
func (n *notifier) Finish() { n.tell(n.Tracker.Finish()) }

func (n *notifier) tell(u Update) {
	for _, notice := range u.Events {
		n.notify(notice.Event, notice.Ended)
	}
	n.horizon = u.Activity.Horizon
}

// follow plays a frame a tenth of a second: "#" is active, "." quiet, "o" a
// speck, and "_" a frame that the recording lacks.
func follow(rules Rules, script string) (spans [][2]int) {
	tracker := newNotifier(rules, 320*240, 10, func(e Event, ended bool) {
		if ended {
			spans = append(spans, [2]int{e.FirstFrame, e.LastFrame})
		}
	})
	for i, c := range script {
		if c != '_' {
			tracker.Add(i, time.Duration(i)*time.Second/10, map[rune][]subtract.Object{'#': thing, 'o': {{Area: 60}, {Area: 30}}}[c])
		}
	}
	tracker.Finish()
	return spans
}

func TestRules(t *testing.T) {
	rules := Rules{MinLength: 400 * time.Millisecond, MergeGap: 500 * time.Millisecond}
	for name, c := range map[string]struct {
		script string
		want   [][2]int
	}{
		"too short":                 {"..###..", nil},
		"long enough":               {"..####..", [][2]int{{2, 5}}},
		"to the last frame":         {"####", [][2]int{{0, 3}}},
		"specks do not add up":      {"oooooooooo", nil},
		"flicker does not add up":   {strings.Repeat("#.", 50), nil},
		"a dropout is forgiven":     {"###.##", [][2]int{{0, 5}}},
		"a pause of the gap":        {"####.....####", [][2]int{{0, 12}}},
		"a longer pause":            {"####......####", [][2]int{{0, 3}, {10, 13}}},
		"a blink does not extend":   {"####....#....#....#......", [][2]int{{0, 3}}},
		"a blink does not bridge":   {"####....#....####", [][2]int{{0, 3}, {13, 16}}},
		"a hole is not activity":    {"..________#..", nil},
		"a hole parts two events":   {"####__________####", [][2]int{{0, 3}, {14, 17}}},
		"a rate below the header's": {"#_________#_________#_________#", [][2]int{{10, 30}}},
	} {
		if got := follow(rules, c.script); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	if got := follow(Rules{MinSize: "10px", MinLength: None, MergeGap: None}, "o.##"); !slices.Equal(got, [][2]int{{0, 0}, {2, 3}}) {
		t.Errorf("with every rule off, got %v", got)
	}
}

func TestDefaultsMeanTheSameAtAnySizeAndRate(t *testing.T) {
	for _, fps := range []float64{1, 7.5, 25, 240} {
		for _, pixels := range []int{160 * 120, 3840 * 2160} {
			var got []Event
			tracker := newNotifier(Rules{}, pixels, fps, func(e Event, _ bool) { got = append(got, e) })
			for i := range int(30 * fps) {
				at, objects := float64(i)/fps, []subtract.Object{{Area: pixels / 4000}}
				if at >= 4 && at < 8 || at >= 9 && at < 12 || at > 20.2 && at < 20.3 {
					objects[0].Area = pixels / 500
				}
				tracker.Add(i, Duration(at), objects)
			}
			if len(got) != 2 || math.Abs(got[1].Start-4) > 1/fps || math.Abs(got[1].End-12) > 1.01/fps {
				t.Errorf("%d pixels at %v frames a second: got %+v", pixels, fps, got)
			}
		}
	}
}

func TestFigures(t *testing.T) {
	var got []Event
	clock := time.Date(2025, 3, 1, 23, 59, 59, 0, time.UTC)
	tracker := newNotifier(Rules{ClockStart: clock}, 320*240, 2, func(e Event, _ bool) { got = append(got, e) })
	small, speck := subtract.Object{Box: image.Rect(100, 5, 110, 15), Area: 100}, subtract.Object{Box: image.Rect(0, 0, 1, 1), Area: 1}
	for i, objects := range [][]subtract.Object{nil, {small}, {small, thing[0], speck}, thing, nil} {
		tracker.Add(i+1, time.Duration(i)*time.Second/2, objects)
	}
	if len(got) != 1 || got[0].Number != 1 || got[0].Start != 0.5 {
		t.Fatalf("at the start, got %+v", got)
	}
	tracker.Finish()
	want := Event{
		Number: 1, Start: 0.5, End: 1.5, FirstFrame: 2, LastFrame: 4, PaddedStart: 0, PaddedEnd: 2,
		StartClock: clock.Add(time.Second / 2), EndClock: clock.Add(3 * time.Second / 2), Box: Box{10, 5, 100, 55},
		PeakFrame: 3, PeakTime: 1, PeakArea: 1000, PeakBoxes: []Box{{10, 20, 30, 40}, {100, 5, 10, 10}},
	}
	if !reflect.DeepEqual(got[1], want) {
		t.Errorf("got  %+v\nwant %+v", got[1], want)
	}
}

func TestSavedStateGoesOnTheSame(t *testing.T) {
	play := func(reload bool) (all []Event) {
		random, active := rand.New(rand.NewPCG(1, 2)), false
		var horizon time.Duration
		fresh := func() *notifier {
			return newNotifier(Rules{MergeGap: time.Second / 2}, 320*240, 29.97, func(e Event, ended bool) {
				if all = append(all, e); ended && Duration(e.PaddedStart) < horizon-time.Microsecond {
					t.Errorf("event %d needs frames from before the horizon, %v", e.Number, horizon)
				}
			})
		}
		tracker := fresh()
		for i := range 3000 {
			var objects []subtract.Object
			if active = active != (random.IntN(12) == 0); active {
				objects = []subtract.Object{{Box: image.Rect(0, 0, 1+i%50, 9), Area: 80 + random.IntN(99)}}
			}
			tracker.Add(i, Duration(float64(i)/29.97), objects)
			if horizon = max(horizon, tracker.horizon); reload {
				saved, _ := json.Marshal(tracker.Tracker)
				if tracker = fresh(); json.Unmarshal(saved, tracker.Tracker) != nil {
					t.Fatalf("cannot read %s", saved)
				}
			}
		}
		return all
	}
	if want, got := play(false), play(true); len(want) < 40 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d calls differ from the %d of an unbroken run", len(got), len(want))
	}
}

func FuzzRules(f *testing.F) {
	for _, seed := range []string{"0.05%", "400px", "NaN%", "2025-03-01 18:30", "2025-03-01T18:30:00.5+24:00", "9999-12-31T23:59:59Z"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if area, err := (Rules{MinSize: text}).minArea(1000); err == nil && (area < 0 || area > 1000 && strings.HasSuffix(text, "%")) {
			t.Errorf("%q is %d pixels", text, area)
		}
		if at, err := ParseClock(text); err == nil {
			if _, err := json.Marshal(at.Add(math.MaxInt64)); err != nil || at.IsZero() {
				t.Errorf("%q is %v, which events cannot hold: %v", text, at, err)
			}
		}
	})
}
