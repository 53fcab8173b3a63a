// Package report writes a run's report.html: a timeline of activity, a
// thumbnail of each event, and the background, in one file of bounded size.
package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"image"
	"io"
	"iter"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/sink/page"
)

const (
	// Up to mostWhole events get a whole frame, and up to mostShown a close-up,
	// as far as pictureBytes allows. Of more, the largest are shown.
	mostWhole    = 500
	mostShown    = 5000
	pictureBytes = 16 << 20
	// slots is how many links the timeline has room for.
	slots = 500
)

//go:embed report.html
var text string

// An Entry is an event and its encoded thumbnail.
type Entry struct {
	events.Event
	Thumbnail
}

// An Outage is a time in which a live source gave no video.
type Outage struct {
	Start time.Time
	End   time.Time // zero if it was not over when the page was written
	Cause string
}

// A Report is what the page shows.
type Report struct {
	Name   string
	Size   image.Point
	FPS    float64
	Frames int
	// First and Last are the frames' times, and Clock, if known, that of time 0.
	First, Last time.Duration
	Clock       time.Time
	// Notices say why the page does not cover the whole recording.
	Notices    []string
	Outages    []Outage
	Timeline   Timeline
	Background []byte
	Restricted bool // part of the frame is not watched
	// Entries is read twice, in order of time.
	Entries iter.Seq2[Entry, error]
	Changes iter.Seq2[events.Change, error]
}

// A view is a Report with what a first pass over its events has found.
type view struct {
	*Report
	Count   int
	Active  time.Duration
	Marks   []mark
	Dense   bool   // the close-ups are shown
	shown   []rank // by number
	failure error  // of the second pass

	ChangeCount  int
	ShownChanges []shownChange
}

type rank struct {
	number, area, bytes int
	start               time.Duration
}

// A mark is a link on the timeline, from slot From up to To.
type mark struct {
	From, To, Target int
	Label            string
}

func (m mark) Width() int { return m.To - m.From }

// Write writes the page.
func (r *Report) Write(w io.Writer) error {
	v, wholeBytes := &view{Report: r}, 0
	if err := v.readChanges(); err != nil {
		return err
	}
	for e, err := range r.Entries {
		if err != nil {
			return err
		}
		v.Count, v.Active = v.Count+1, v.Active+events.Duration(e.End-e.Start)
		wholeBytes += len(e.Whole)
		v.mark(e.Event)
		if v.shown = append(v.shown, rank{e.Number, e.PeakArea, len(e.CloseUp), events.Duration(e.Start)}); len(v.shown) == 2*mostShown {
			v.keepLargest()
		}
	}
	v.Dense = v.Count > mostWhole || wholeBytes > pictureBytes
	v.keepLargest()
	for i, m := range v.Marks {
		v.Marks[i].Target = v.shown[min(v.find(m.Target), len(v.shown)-1)].number
	}
	err := page.New(text, nil).Execute(w, v)
	return cmp.Or(v.failure, err)
}

func (v *view) keepLargest() {
	slices.SortStableFunc(v.shown, func(a, b rank) int { return cmp.Compare(b.area, a.area) })
	room := pictureBytes
	for i, r := range v.shown {
		if room -= r.bytes; room < 0 || i == mostShown {
			v.shown = v.shown[:i]
			break
		}
	}
	slices.SortFunc(v.shown, func(a, b rank) int { return cmp.Compare(a.number, b.number) })
}

// find returns the place in shown of an event, or of the next one there.
func (v *view) find(number int) int {
	at, _ := slices.BinarySearchFunc(v.shown, number, func(r rank, number int) int { return cmp.Compare(r.number, number) })
	return at
}

func (v *view) slot(seconds float64) int { return int(slots * v.share(events.Duration(seconds))) }

// mark gives an event the slots that it touches and no earlier event has.
func (v *view) mark(e events.Event) {
	m := mark{From: v.slot(e.Start), To: v.slot(e.End) + 1, Target: e.Number, Label: v.label(events.Duration(e.Start))}
	if n := len(v.Marks); n > 0 {
		m.From = max(m.From, v.Marks[n-1].To)
	}
	if m.From < m.To {
		v.Marks = append(v.Marks, m)
	}
}

// A card shows one event.
type card struct {
	Entry
	// Heading starts an hour, and is empty within one.
	Heading            heading
	When, Length, Area string
}

func (v *view) Cards() iter.Seq[card] {
	return func(yield func(card) bool) {
		left, headings := v.shown, v.Headings()
		for e, err := range v.Entries {
			if v.failure = err; err != nil || len(left) == 0 {
				return
			}
			if e.Number != left[0].number {
				continue
			}
			c := card{Entry: e, When: v.label(left[0].start), Length: length(events.Duration(e.End - e.Start)), Area: v.percent(e.PeakArea)}
			if v.Clock.IsZero() && !e.StartClock.IsZero() { // joined files, with time between them
				c.When = e.StartClock.Format(dayAndTime)
			}
			if len(headings) > 0 && headings[0].First == e.Number {
				c.Heading, headings = headings[0], headings[1:]
			}
			if left = left[1:]; !yield(c) {
				return
			}
		}
	}
}

// A heading stands over the events of one hour, or day.
type heading struct {
	Label        string
	First, Count int
}

func (v *view) Headings() (all []heading) {
	step := time.Hour
	if v.span() > 3*24*time.Hour {
		step *= 24
	} else if v.span() < time.Hour {
		return nil
	}
	for _, r := range v.shown {
		label := v.roundLabel(v.floor(r.start, step), step)
		if len(all) == 0 || all[len(all)-1].Label != label {
			all = append(all, heading{Label: label, First: r.number})
		}
		all[len(all)-1].Count++
	}
	return all
}

func (v *view) Shown() int            { return len(v.shown) }
func (v *view) Slots() int            { return slots }
func (v *view) Length() string        { return length(v.span()) }
func (v *view) ActiveLength() string  { return length(v.Active) }
func (v *view) Peak() string          { return v.percent(v.Timeline.peak()) }
func (v *view) Curve() string         { return v.Timeline.path(v.span(), max(2*v.period(), 2*time.Second)) }
func (v *view) period() time.Duration { return events.Duration(1 / v.FPS) }
func (v *view) span() time.Duration   { return v.Last - v.First + v.period() }

func (v *view) share(at time.Duration) float64 { return float64(at-v.First) / float64(v.span()) }

func (v *view) percent(area int) string {
	share := 100 * float64(area) / float64(v.Size.X*v.Size.Y)
	if share >= 10 {
		return fmt.Sprintf("%.0f%%", share)
	}
	return fmt.Sprintf("%.2g%%", share)
}
