package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
)

// mostChanges are shown. Of more the longest are, so that a film's cuts hide no covered lens.
const mostChanges = 100

// A shownChange is a line of the list, and a mark on the timeline.
type shownChange struct {
	mark
	When string
}

func (v *view) readChanges() error {
	var longest []events.Change
	for c, err := range v.Changes {
		if err != nil {
			return err
		}
		v.ChangeCount, longest = v.ChangeCount+1, append(longest, c)
		slices.SortStableFunc(longest, func(a, b events.Change) int { return cmp.Compare(lasted(b), lasted(a)) })
		longest = longest[:min(len(longest), mostChanges)]
	}
	slices.SortStableFunc(longest, func(a, b events.Change) int { return cmp.Compare(a.Start, b.Start) })
	for _, c := range longest {
		m := mark{From: v.slot(c.Start), To: v.slot(c.End) + 1, Label: events.InWords(c.Kind)}
		v.ShownChanges = append(v.ShownChanges, shownChange{m, when(c)})
	}
	return nil
}

func lasted(c events.Change) time.Duration { return events.Duration(c.End - c.Start) }

func when(c events.Change) string {
	label := func(seconds float64, clock time.Time) string {
		if clock.IsZero() {
			return position(events.Duration(seconds))
		}
		return clock.Format(dayAndTime)
	}
	if lasted(c) < time.Second {
		return "at " + label(c.Start, c.StartClock)
	}
	return fmt.Sprintf("from %s to %s (%s)", label(c.Start, c.StartClock), label(c.End, c.EndClock), length(lasted(c)))
}
