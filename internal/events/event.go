// Package events finds the stretches of a recording in which something moves,
// from the objects in each frame's mask, and those in which the view changes.
package events

import (
	"image"
	"time"
)

// An Event is a stretch of activity. Times are seconds on the recording's own
// timestamps, and areas and boxes are in the frame's pixels.
type Event struct {
	// Number counts a result folder's events from 1.
	Number int `json:"number"`
	// Start and End are the times of FirstFrame and LastFrame.
	Start      float64 `json:"start"`
	End        float64 `json:"end"`
	FirstFrame int     `json:"first_frame"`
	LastFrame  int     `json:"last_frame"`
	// PaddedStart and PaddedEnd are the stretch that the event's clip shows.
	PaddedStart float64 `json:"padded_start"`
	PaddedEnd   float64 `json:"padded_end"`
	// StartClock and EndClock are zero if the time of recording is unknown.
	StartClock time.Time `json:"start_clock,omitzero"`
	EndClock   time.Time `json:"end_clock,omitzero"`
	// Box holds all that moved.
	Box Box `json:"box"`
	// The peak is the first frame in which the objects cover most, and
	// PeakBoxes are its largest objects.
	PeakFrame int     `json:"peak_frame"`
	PeakTime  float64 `json:"peak_time"`
	PeakArea  int     `json:"peak_area"`
	PeakBoxes []Box   `json:"peak_boxes"`
	// Clip is the clip's path in the result folder, if clips are saved.
	Clip string `json:"clip,omitempty"`
}

// A Box is a rectangle, from its top left pixel.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

func boxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

func (b Box) rectangle() image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

// extend makes e reach to the end of a later stretch.
func (e *Event) extend(later *Event) {
	e.End, e.EndClock, e.LastFrame = later.End, later.EndClock, later.LastFrame
	e.Box = boxOf(e.Box.rectangle().Union(later.Box.rectangle()))
	if later.PeakArea > e.PeakArea {
		e.PeakFrame, e.PeakTime, e.PeakArea, e.PeakBoxes = later.PeakFrame, later.PeakTime, later.PeakArea, later.PeakBoxes
	}
}

// Seconds is a time as events give it: to the microsecond, which prints briefly.
func Seconds(d time.Duration) float64 { return float64(d.Round(time.Microsecond).Microseconds()) / 1e6 }

// Duration undoes Seconds.
func Duration(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second)).Round(time.Microsecond)
}
