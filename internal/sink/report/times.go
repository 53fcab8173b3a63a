package report

import (
	"fmt"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
)

const dayAndTime = "Jan 2 15:04:05"

// A tick is a label on the timeline, at a percentage of its width.
type tick struct {
	Label string
	At    float64
}

func (v *view) Ticks() (ticks []tick) {
	step := tickStep(v.span())
	for at := v.floor(v.First+step-1, step); v.share(at) < 0.95; at += step {
		ticks = append(ticks, tick{v.roundLabel(at, step), 100 * v.share(at)})
	}
	return ticks
}

// floor rounds down to a round time of day or, with no clock, of the recording.
func (v *view) floor(at, step time.Duration) time.Duration {
	if v.Clock.IsZero() {
		return at.Truncate(step)
	}
	_, offset := v.Clock.Add(at).Zone()
	wall := v.Clock.Add(at + time.Duration(offset)*time.Second)
	return at - wall.Sub(wall.Truncate(step))
}

// roundLabel names a multiple of step, with the day if the recording has several.
func (v *view) roundLabel(at, step time.Duration) string {
	switch wall := v.Clock.Add(at); {
	case v.Clock.IsZero() || step < time.Minute:
		return v.label(at)
	case step >= 24*time.Hour:
		return wall.Format("Jan 2")
	case wall.YearDay() != v.Clock.Add(v.First).YearDay():
		return wall.Format("Jan 2 15:04")
	default:
		return wall.Format("15:04")
	}
}

// label is the time of day if that is known, and else the place in the recording.
func (v *view) label(at time.Duration) string {
	if v.Clock.IsZero() {
		return position(at)
	}
	return v.Clock.Add(at).Format(time.TimeOnly)
}

func (v *view) Began() string {
	return v.Clock.Add(v.First).Format("Monday 2 January 2006, 15:04:05 -07:00")
}

// When says from when to when an outage lasted.
func (o Outage) When() string {
	if o.End.IsZero() {
		return "from " + o.Start.Format(dayAndTime) + " on"
	}
	return fmt.Sprintf("from %s to %s (%s)", o.Start.Format(dayAndTime), o.End.Format(dayAndTime), length(o.End.Sub(o.Start)))
}

// Position is where a player finds the event.
func (c card) Position() string { return position(events.Duration(c.Start)) }

func position(at time.Duration) string {
	seconds := int(at / time.Second)
	if at < time.Hour {
		return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
}

func length(d time.Duration) string {
	switch seconds := int(d.Round(time.Second) / time.Second); {
	case seconds < 60:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case seconds < 3600:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%d h %d min", seconds/3600, seconds/60%60)
	}
}
