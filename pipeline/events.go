package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/journal"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/region"
)

type (
	// An Event is a stretch of activity, as in events.json.
	Event = events.Event
	// A Box is a rectangle in an Event.
	Box = events.Box
	// EventRules say what makes an event: MinSize ("0.1%" of the frame, or
	// pixels as in "400px"), MinLength (0.3 s), MergeGap (2 s), the Padding of
	// clips (1 s), and ClockStart (see frames.StartTime).
	EventRules = events.Rules
)

// NoTime turns off a duration in EventRules, where 0 chooses the default.
const NoTime = events.None

// EventOptions are the Options that say where to look, and what to report.
type EventOptions struct {
	Rules EventRules
	// Regions, if any, are the only parts of the frame that are watched, and
	// Ignore are parts that are not, for masks and events alike. Each is a
	// polygon such as "10,20 200,20 50%,100%", two corners of a rectangle, or
	// the path of a picture that is white inside.
	Regions, Ignore []string
	// OnEvent, if set, is called once an event has lasted MinLength, with its
	// figures so far, and again when it has ended; one call at a time. A resumed
	// run repeats the calls since its checkpoint.
	OnEvent func(event Event, ended bool) `json:"-"`

	watched []byte      // Regions and Ignore, drawn
	created []time.Time // for each input; zero if unknown or overruled
}

func (o EventOptions) validateEvents() error {
	return cmp.Or(o.Rules.Validate(), region.Validate(o.Regions, o.Ignore))
}

// prepareEvents finds what depends on the input, once that is open.
func (r *run) prepareEvents() (err error) {
	o, info := &r.options.EventOptions, r.source.Info()
	o.created = make([]time.Time, len(r.inputs))
	for i, input := range r.inputs {
		if o.Rules.ClockStart.IsZero() && !r.options.MasksOnly {
			o.created[i] = cmp.Or(r.began, frames.StartTime(input, r.options.reading()))
		}
	}
	o.watched, err = region.Draw(o.Regions, o.Ignore, info.Width, info.Height)
	return err
}

// EventSettings are the EventOptions that were used.
type EventSettings struct {
	MinSize    string   `json:"min_size"`
	MinLength  float64  `json:"min_length"`
	MergeGap   float64  `json:"merge_gap"`
	Padding    float64  `json:"padding"`
	ClockStart string   `json:"clock_start,omitempty"`
	Regions    []string `json:"region,omitempty"`
	Ignore     []string `json:"ignore,omitempty"`
	// RegionSum is a checksum of the watched pixels, since a picture can change.
	RegionSum string `json:"region_sum,omitempty"`
}

func (o EventOptions) eventSettings() EventSettings {
	rules := o.Rules.WithDefaults()
	s := EventSettings{
		MinSize: rules.MinSize, MinLength: events.Seconds(rules.MinLength), MergeGap: events.Seconds(rules.MergeGap),
		Padding: events.Seconds(rules.Padding), Regions: o.Regions, Ignore: o.Ignore,
	}
	if !rules.ClockStart.IsZero() {
		s.ClockStart = rules.ClockStart.Format(time.RFC3339Nano)
	}
	if o.watched != nil {
		s.RegionSum = fmt.Sprintf("%08x", crc32.ChecksumIEEE(o.watched))
	}
	return s
}

// newTracker gives a sink a tracker of its own. All find the same events, so no
// sink waits for another.
func (r *run) newTracker(notify func(e Event, ended bool)) *events.Tracker {
	info, clips := r.source.Info(), r.options.saves(Clips)
	return events.NewTracker(r.options.Rules, info.Width*info.Height, info.FPS, func(e Event, ended bool) {
		if clips {
			e.Clip = numberedPath(clipNames, e.Number)
		}
		notify(e, ended)
	})
}

// foundObjects are an item's objects, which the first tracker finds for all.
type foundObjects struct {
	sync.Once
	objects []events.Object
}

func (r *run) track(tracker *events.Tracker, it *item) {
	if created := r.options.created[it.mark.Part]; !created.IsZero() {
		tracker.SetClock(created.Add(-it.mark.Start))
	}
	it.found.Do(func() {
		for _, o := range it.result.Objects() {
			it.found.objects = append(it.found.objects, events.Object(o))
		}
	})
	tracker.Add(it.number, it.time, it.found.objects)
}

func openEvents(r *run, path string, saved json.RawMessage) (*sink, error) {
	g, onEvent, save := new(growing), r.options.OnEvent, r.options.saves(Events)
	snapshots := r.options.saves(Snapshots)
	var current *item
	var snapshotErr error
	tracker := r.newTracker(func(e Event, ended bool) {
		if ended {
			g.appendJSON(e)
		} else if snapshots {
			snapshotErr = saveSnapshot(r.options.Dir, e, current.frame)
		}
		if onEvent != nil {
			onEvent(e, ended)
		}
	})
	g.state, g.end = &tracker.State, tracker.Finish
	g.write = func(it *item) error {
		current = it
		r.track(tracker, it)
		return snapshotErr
	}
	g.publish = func() error {
		if !save {
			return nil
		}
		all := journal.Decode(g.Records(), func(record []byte, e *Event) error {
			err := json.Unmarshal(record, e)
			e.PaddedEnd = min(e.PaddedEnd, events.Seconds(tracker.Last)) // unknown when it ended
			return err
		})
		return cmp.Or(
			output.Write(path, func(w io.Writer) error { return events.WriteJSON(w, all) }),
			output.Write(strings.TrimSuffix(path, "json")+"csv", func(w io.Writer) error { return events.WriteCSV(w, all) }),
		)
	}
	s, err := g.open(path, saved)
	if err == nil {
		s.needsFrame = snapshots
	}
	return s, err
}
