package events

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// None stands for no time at all, as one of the durations of Rules.
const None = time.Nanosecond

// longest keeps sums of durations far from overflow.
const longest = 24 * time.Hour

// Rules say what makes an event. The zero value of each is its default.
type Rules struct {
	// MinSize is the area below which an object is passed over: a share of the
	// frame such as "0.1%", the default, or pixels such as "400px".
	MinSize string
	// MinLength is how long activity must last to count. The default is 0.3 s.
	MinLength time.Duration
	// MergeGap is the longest pause within one event. The default is 2 s.
	MergeGap time.Duration
	// Padding is what a clip shows before and after its event. The default is 1 s.
	Padding time.Duration
	// ClockStart is the time of day of the recording's first frame.
	ClockStart time.Time
}

// WithDefaults fills in the rules that are not set.
func (r Rules) WithDefaults() Rules {
	r.MinSize = cmp.Or(r.MinSize, "0.1%")
	r.MinLength = cmp.Or(r.MinLength, 300*time.Millisecond)
	r.MergeGap = cmp.Or(r.MergeGap, 2*time.Second)
	r.Padding = cmp.Or(r.Padding, time.Second)
	return r
}

// Validate names the first rule that is out of range.
func (r Rules) Validate() error {
	for i, d := range []time.Duration{r.MinLength, r.MergeGap, r.Padding} {
		if d < 0 || d > longest {
			return fmt.Errorf("%s is %v: it must be from 0 to 24h", []string{"min-length", "merge-gap", "padding"}[i], d)
		}
	}
	_, err := r.WithDefaults().minArea(1)
	return err
}

// minArea is MinSize in a frame of so many pixels.
func (r Rules) minArea(pixels int) (int, error) {
	if text, ok := strings.CutSuffix(r.MinSize, "px"); ok {
		if area, err := strconv.Atoi(text); err == nil && area >= 0 {
			return area, nil
		}
	} else if text, ok := strings.CutSuffix(r.MinSize, "%"); ok {
		if share, err := strconv.ParseFloat(text, 64); err == nil && share >= 0 && share <= 100 {
			return int(math.Ceil(share / 100 * float64(pixels))), nil
		}
	}
	return 0, fmt.Errorf("min-size is %q: it must be a share of the frame such as 0.1%%, or an area such as 400px", r.MinSize)
}

// ParseClock reads a date and time of day, which is local unless it has an offset.
func ParseClock(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04"} {
		at, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), time.Local)
		if _, offset := at.Zone(); err == nil && at.Year() >= 1900 && at.Year() < 9000 && max(offset, -offset) < 24*60*60 {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("clock-start is %q: it must be a time such as 2025-03-01T18:30:00, with an optional Z or +01:00", text)
}
