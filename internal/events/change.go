package events

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// changeGap is the longest pause within one change.
const changeGap = time.Second

// A Change is a stretch in which something has happened to the view or the
// signal. Its frames and times are given as an Event's are.
type Change struct {
	Kind       subtract.Change `json:"kind"`
	Start      float64         `json:"start"`
	End        float64         `json:"end"`
	FirstFrame int             `json:"first_frame"`
	LastFrame  int             `json:"last_frame"`
	StartClock time.Time       `json:"start_clock,omitzero"`
	EndClock   time.Time       `json:"end_clock,omitzero"`
}

// A ChangeNotice is a change that has just started, or is now known to have ended.
type ChangeNotice struct {
	Change
	Ended bool
}

// followChanges takes the latest frame's kind of change, which may be none. Each
// kind is followed apart, or two that alternate would give a change for every frame.
func (t *Tracker) followChanges(frame int, kind subtract.Change) {
	now := Seconds(t.Last)
	t.endChanges(func(c Change) bool {
		unbroken := c.Kind == kind && c.End == Seconds(t.Last-t.Step) // however far apart the frames are
		return !unbroken && Duration(now-c.End) > changeGap
	})
	if kind == "" {
		return
	}
	clock := t.timeOfDay()
	c := Change{Kind: kind, Start: now, End: now, FirstFrame: frame, LastFrame: frame, StartClock: clock, EndClock: clock}
	if at := slices.IndexFunc(t.OpenChanges, func(open Change) bool { return open.Kind == kind }); at >= 0 {
		open := t.OpenChanges[at]
		c.Start, c.FirstFrame, c.StartClock = open.Start, open.FirstFrame, open.StartClock
		t.OpenChanges = slices.Delete(t.OpenChanges, at, at+1)
	} else {
		t.pending.Changes = append(t.pending.Changes, ChangeNotice{c, false})
	}
	t.OpenChanges = append(t.OpenChanges, c)
}

// endChanges ends open changes, the earliest first, for as long as they are over.
func (t *Tracker) endChanges(over func(Change) bool) {
	for ; len(t.OpenChanges) > 0 && over(t.OpenChanges[0]); t.OpenChanges = t.OpenChanges[1:] {
		t.pending.Changes = append(t.pending.Changes, ChangeNotice{t.OpenChanges[0], true})
	}
}

var plainWords = map[subtract.Change]string{
	subtract.Covered:    "camera covered",
	subtract.Blinded:    "camera blinded by glare",
	subtract.SignalLost: "signal lost",
	subtract.Cut:        "cut to another view",
	subtract.Moving:     "camera moving",
}

// InWords names a kind of change for a person.
func InWords(kind subtract.Change) string { return cmp.Or(plainWords[kind], string(kind)) }

// ChangeCounts says how many changes there were of each kind.
type ChangeCounts map[subtract.Change]int

// String lists the kinds in words.
func (counts ChangeCounts) String() string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		part := InWords(kind)
		if counts[kind] > 1 {
			part += fmt.Sprintf(" (%d times)", counts[kind])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
