package events

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// playChanges gives a frame for each letter, which stands for a kind. "." is a
// usual frame, and "_" one that the recording lacks. The tracker is saved and
// read again after each, as a resumed run's is.
func playChanges(t *testing.T, rules Rules, fps float64, script string, tell func(frame int, notice ChangeNotice)) {
	t.Helper()
	kinds := map[rune]subtract.Change{'c': subtract.Covered, 'b': subtract.Blinded, 's': subtract.SignalLost, 'x': subtract.Cut, 'm': subtract.Moving}
	tracker := NewTracker(rules, 320*240, fps)
	for i, letter := range script {
		if letter == '_' {
			continue
		}
		for _, notice := range tracker.Add(i, Duration(float64(i)/fps), nil, kinds[letter]).Changes {
			tell(i, notice)
		}
		saved, _ := json.Marshal(tracker.State)
		if tracker = NewTracker(rules, 320*240, fps); json.Unmarshal(saved, &tracker.State) != nil {
			t.Fatalf("cannot read %s", saved)
		}
	}
	for _, notice := range tracker.Finish().Changes {
		tell(len(script), notice)
	}
}

func TestFramesBecomeChanges(t *testing.T) {
	for name, c := range map[string]struct {
		fps          float64
		script, want string
	}{
		"none":                   {4, "....", ""},
		"every kind":             {4, "cc.bbbssxmm.", "covered 0-1;blinded 3-5;signal-lost 6-7;cut 8-8;moving 9-10;"},
		"to the last frame":      {4, strings.Repeat("m", 50), "moving 0-49;"},
		"again within a second":  {4, "cc...cc", "covered 0-6;"},
		"again later":            {4, "cc....cc", "covered 0-1;covered 6-7;"},
		"two kinds alternate":    {4, "cbcbcbcb", "covered 0-6;blinded 1-7;"},
		"one within another":     {4, "mmxmmmmmmm", "cut 2-2;moving 0-9;"},
		"a hole after a pause":   {4, "c.______c", "covered 0-0;covered 8-8;"},
		"a hole within a change": {4, "cc______c", "covered 0-8;"},
		"slow frames":            {0.3, "ccc.cb", "covered 0-2;covered 4-4;blinded 5-5;"},
	} {
		got, open := "", 0
		playChanges(t, Rules{}, c.fps, c.script, func(_ int, notice ChangeNotice) {
			if open++; notice.Ended {
				got, open = got+fmt.Sprintf("%s %d-%d;", notice.Kind, notice.FirstFrame, notice.LastFrame), open-2
			}
		})
		if got != c.want || open != 0 {
			t.Errorf("%s: got %q with %d more starts than ends, want %q", name, got, open, c.want)
		}
	}
}

func TestChangeIsToldAtOnceAndAfterItsGap(t *testing.T) {
	clock, got := time.Date(2025, 3, 1, 23, 59, 59, 0, time.UTC), map[int]ChangeNotice{}
	playChanges(t, Rules{ClockStart: clock}, 2, ".sss.....", func(frame int, notice ChangeNotice) { got[frame] = notice })
	first, last := clock.Add(time.Second/2), clock.Add(3*time.Second/2)
	want := map[int]ChangeNotice{
		1: {Change{subtract.SignalLost, 0.5, 0.5, 1, 1, first, first}, false},
		6: {Change{subtract.SignalLost, 0.5, 1.5, 1, 3, first, last}, true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestCountsInWords(t *testing.T) {
	if got := (ChangeCounts{subtract.Cut: 3, subtract.Covered: 1}).String(); got != "camera covered, cut to another view (3 times)" {
		t.Errorf("got %q", got)
	}
}
