package batch

import (
	"fmt"
	"strings"

	"github.com/bgsplit/bgsplit/internal/events"
)

const (
	eventsName = "events.json"
	reportName = "report.html"
)

// A Status says how a recording fared.
type Status string

// The statuses, from worst to best.
const (
	Failed     Status = "failed"     // crashed, refused, or not written
	Unreadable Status = "unreadable" // the input is missing or no video
	Damaged    Status = "damaged"    // complete, but for parts of the input
	Waiting    Status = "waiting"    // not begun, or interrupted
	Done       Status = "done"
)

var statuses = []Status{Failed, Unreadable, Damaged, Waiting, Done}

// Finished reports whether there is a complete result.
func (s Status) Finished() bool { return s == Done || s == Damaged }

// An Outcome is what came of a job.
type Outcome struct {
	Status  Status `json:"status"`
	Message string `json:"message,omitempty"`
	Frames  int    `json:"frames"`
	// Events is nil if they were not saved.
	Events *int `json:"events,omitempty"`
	// Changes counts the changes to the view.
	Changes events.ChangeCounts `json:"changes,omitempty"`
	// Report says that the result has a report.html.
	Report bool `json:"report,omitempty"`

	// Skipped says that the result was there already.
	Skipped bool `json:"-"`
	// Transient says that another attempt may succeed.
	Transient bool `json:"-"`
}

func (o Outcome) String() string {
	if o.Status != Done {
		return strings.TrimSuffix(fmt.Sprintf("%s: %s", o.Status, o.Message), ": ")
	}
	text := counted(o.Frames, "frame")
	if o.Events != nil {
		text += ", " + counted(*o.Events, "event")
	}
	if len(o.Changes) > 0 {
		text += "; " + o.Changes.String()
	}
	return text
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// A summary is the part of run.json that a batch reads.
type summary struct {
	Frames   int
	Complete bool
	Damaged  int
	Warnings []string
	Changes  events.ChangeCounts
}

// result reads the outcome from a finished job's folder.
func (j Job) result() Outcome {
	var s summary
	if err := readJSON(j.file(summaryName), &s); err != nil || !s.Complete {
		return Outcome{Status: Failed, Message: j.file(summaryName) + " does not tell of a complete run"}
	}
	outcome := Outcome{Status: Done, Frames: s.Frames, Changes: s.Changes}
	if s.Damaged > 0 {
		outcome.Status, outcome.Message = Damaged, strings.Join(s.Warnings[:min(1, len(s.Warnings))], "")
	}
	if s.Damaged > 1 {
		outcome.Message += fmt.Sprintf(" (and %d more in %s)", s.Damaged-1, summaryName)
	}
	var saved struct{ Events []struct{} }
	if readJSON(j.file(eventsName), &saved) == nil {
		outcome.Events = new(len(saved.Events))
	}
	outcome.Report = exists(j.file(reportName))
	return outcome
}

// A Tally sums outcomes.
type Tally struct {
	ByStatus                            map[Status]int
	Recordings, Skipped, Frames, Events int

	hasEvents bool
}

// Sum tallies outcomes.
func Sum(outcomes []Outcome) Tally {
	t := Tally{ByStatus: map[Status]int{}, Recordings: len(outcomes)}
	for _, o := range outcomes {
		t.ByStatus[o.Status]++
		t.Frames += o.Frames
		if o.Skipped {
			t.Skipped++
		}
		if o.Events != nil {
			t.Events, t.hasEvents = t.Events+*o.Events, true
		}
	}
	return t
}

func (t Tally) String() string {
	var parts []string
	for _, status := range statuses {
		if n := t.ByStatus[status]; n > 0 {
			parts = append([]string{fmt.Sprint(n, " ", status)}, parts...)
		}
	}
	total := Outcome{Status: Done, Frames: t.Frames}
	if t.hasEvents {
		total.Events = &t.Events
	}
	return fmt.Sprintf("%s: %s; %s", counted(t.Recordings, "recording"), strings.Join(parts, ", "), total)
}
