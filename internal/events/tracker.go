package events

import (
	"cmp"
	"image"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// mostBoxes bounds the size of an event.
const mostBoxes = 16

// longestFrame is the most time that one frame stands for. Pictures further
// apart, as a trail camera takes them, show separate visits.
const longestFrame = 15 * time.Minute

// A Tracker turns frames into events and changes, in constant memory.
//
// Active frames earn credit by their duration and quiet ones spend it. A burst
// of activity counts once its credit reaches MinLength, so a brief dropout does
// not restart it, while flicker never adds up. Bursts that count are merged.
type Tracker struct {
	State
	rules   Rules
	minArea int
	period  time.Duration
	pending Update // what has started or ended since the last one
}

// Activity is what a Tracker has seen so far.
type Activity struct {
	Frames      int
	First, Last time.Duration   // the times of the frames so far
	Area        int             // of the last frame's objects
	Largest     image.Rectangle // of those
	Count       int             // of the events that have started
	Clock       time.Time       // at time 0
	ClockJumped bool            // Clock does not hold for the earlier frames
	Counting    bool            // the last frame's burst of activity is part of an event
	InEvent     bool            `json:"-"` // one has started and not ended
	// Horizon is the earliest time that the clip of an event yet to end can show.
	Horizon time.Duration `json:"-"`
}

// State is all that a Tracker has learned, and survives a trip through JSON.
type State struct {
	Activity
	Step   time.Duration // between the last two frames
	Open   *Event
	Burst  *Event // activity that does not count yet
	Credit time.Duration
	Quiet  time.Duration // since the last active frame
	Pause  time.Duration // since Open's last frame
	// OpenChanges has at most one of each kind, in the order of their last frames.
	OpenChanges []Change
}

// An EventNotice is an event that is now known to have started, with its figures so far, or to have ended.
type EventNotice struct {
	Event
	Ended bool
}

// An Update is what a Tracker makes of one frame, or of the end.
type Update struct {
	Events   []EventNotice
	Changes  []ChangeNotice
	Activity Activity
}

// Ended lists the events that have just ended.
func (u Update) Ended() (ended []Event) {
	for _, notice := range u.Events {
		if notice.Ended {
			ended = append(ended, notice.Event)
		}
	}
	return ended
}

// NewTracker follows valid rules on frames of the given area and usual rate.
func NewTracker(rules Rules, pixels int, fps float64) *Tracker {
	t := &Tracker{rules: rules.WithDefaults(), period: Duration(1 / fps)}
	t.minArea, _ = t.rules.minArea(pixels)
	t.Clock = rules.ClockStart
	return t
}

// SetClock gives the time of day at time 0 for the frames to come, as one of
// several joined files tells it.
func (t *Tracker) SetClock(clock time.Time) {
	const rounding = 2 * time.Second // of creation times
	if clock.Sub(t.Clock).Abs() > rounding {
		t.Clock, t.ClockJumped = clock, t.Frames > 0
	}
}

// Add takes the next frame.
func (t *Tracker) Add(frame int, at time.Duration, objects []subtract.Object, change subtract.Change) Update {
	step := t.period
	if t.Frames++; t.Frames == 1 {
		t.First = at
	} else {
		step = at - t.Last
	}
	// A frame does not stand for a hole in the recording before it.
	shown := min(step, max(2*t.period, t.Step), max(longestFrame, t.rules.MinLength))
	t.Last, t.Step = at, step
	t.followChanges(frame, change)
	moment := t.moment(frame, objects)
	if moment == nil {
		t.Area = 0
		t.rest(step)
		return t.update()
	}
	t.Area, t.Largest = moment.PeakArea, moment.PeakBoxes[0].rectangle()
	t.rest(step - shown)
	t.act(moment, shown)
	return t.update()
}

// moment is the event of one frame, or nil if no object is large enough.
func (t *Tracker) moment(frame int, objects []subtract.Object) *Event {
	var large []subtract.Object
	for _, o := range objects {
		if o.Area >= t.minArea {
			large = append(large, o)
		}
	}
	if large == nil {
		return nil
	}
	slices.SortStableFunc(large, func(a, b subtract.Object) int { return cmp.Compare(b.Area, a.Area) })
	at := Seconds(t.Last)
	e := &Event{Start: at, End: at, PeakTime: at, FirstFrame: frame, LastFrame: frame, PeakFrame: frame}
	e.StartClock, e.EndClock = t.timeOfDay(), t.timeOfDay()
	for i, o := range large {
		e.PeakArea, e.Box = e.PeakArea+o.Area, boxOf(e.Box.rectangle().Union(o.Box))
		if i < mostBoxes {
			e.PeakBoxes = append(e.PeakBoxes, boxOf(o.Box))
		}
	}
	return e
}

// timeOfDay is the last frame's, or zero if that is unknown.
func (t *Tracker) timeOfDay() time.Time {
	if t.Clock.IsZero() {
		return time.Time{}
	}
	return t.Clock.Add(t.Last).Round(time.Millisecond)
}

func (t *Tracker) rest(length time.Duration) {
	if length == 0 {
		return
	}
	t.Credit, t.Quiet, t.Pause = t.Credit-length, t.Quiet+length, t.Pause+length
	if t.Credit <= 0 || t.Quiet > t.rules.MergeGap {
		t.Credit, t.Burst, t.Counting = 0, nil, false
	}
	if t.Burst == nil && t.Pause > t.rules.MergeGap {
		t.end(t.Last + t.rules.Padding)
	}
}

func (t *Tracker) act(moment *Event, length time.Duration) {
	t.Credit, t.Quiet, t.Pause = min(t.Credit+length, t.rules.MinLength), 0, t.Pause+length
	if t.Burst == nil {
		t.Burst = moment
	} else {
		t.Burst.extend(moment)
	}
	if t.Counting = t.Counting || t.Credit == t.rules.MinLength; !t.Counting {
		return
	}
	if t.Open == nil {
		t.Count++
		t.Open, t.Burst.Number = t.Burst, t.Count
		t.announce(false, t.Last+t.rules.Padding)
	} else {
		t.Open.extend(t.Burst)
	}
	t.Burst, t.Pause = nil, 0
}

// Finish ends the event and the changes that are still open.
func (t *Tracker) Finish() Update {
	t.end(t.Last)
	t.endChanges(func(Change) bool { return true })
	return t.update()
}

func (t *Tracker) end(latest time.Duration) {
	if t.Open != nil {
		t.announce(true, latest)
		t.Open = nil
	}
}

func (t *Tracker) announce(ended bool, latest time.Duration) {
	e := *t.Open
	start, end := Duration(e.Start), Duration(e.End)
	e.PaddedStart, e.PaddedEnd = Seconds(max(start-t.rules.Padding, t.First)), Seconds(min(end+t.rules.Padding, latest))
	t.pending.Events = append(t.pending.Events, EventNotice{e, ended})
}

func (t *Tracker) update() Update {
	u := t.pending
	t.pending, u.Activity = Update{}, t.Activity
	u.Activity.InEvent, u.Activity.Horizon = t.Open != nil, t.Last-t.rules.Padding
	if e := cmp.Or(t.Open, t.Burst); e != nil {
		u.Activity.Horizon = Duration(e.Start) - t.rules.Padding
	}
	return u
}
