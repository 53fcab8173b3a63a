package pipeline

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/events/region"
)

type (
	// An Event is a stretch of activity, as in events.json.
	Event = events.Event
	// An EventNotice is an Event, and whether it has Ended or else just started.
	EventNotice = events.EventNotice
	// A Change is a stretch in which something has happened to the view, as in
	// events.json. Its Kind is a subtract.Change.
	Change = events.Change
	// A ChangeNotice is a Change, and whether it has Ended or else just started.
	ChangeNotice = events.ChangeNotice
	// ChangeCounts maps each kind of change to how many there were. It prints in words.
	ChangeCounts = events.ChangeCounts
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
	// OnChange, if set, is called likewise at a change's first frame, and again
	// when it has ended; never during a call of OnEvent.
	OnChange func(change Change, ended bool) `json:"-"`

	watched []byte // Regions and Ignore, drawn
}

func (o EventOptions) hasListener() bool { return o.OnEvent != nil || o.OnChange != nil }

func (o EventOptions) validateEvents() error {
	return cmp.Or(o.Rules.Validate(), region.Validate(o.Regions, o.Ignore))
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
