package frames

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Position is a place in a recording: a frame's number, or else a time from
// its start.
type Position struct {
	Frame int
	Time  time.Duration
}

var (
	clockTime = regexp.MustCompile(`^(?:(\d+):([0-5]?\d)|(\d+)):([0-5]?\d(?:\.\d+)?)$`)
	fraction  = regexp.MustCompile(`^\d*\.\d+$`)
)

// ParsePosition reads a frame's number (1500), a time with units (90s, 1h30m),
// seconds with a point (12.5), or MM:SS or HH:MM:SS, which may have a fraction.
func ParsePosition(text string) (Position, error) {
	if frame, err := strconv.Atoi(text); err == nil && frame >= 0 {
		return Position{Frame: frame}, nil
	}
	if m := clockTime.FindStringSubmatch(text); m != nil {
		text = "0" + m[1] + "h" + m[2] + m[3] + "m" + m[4] + "s"
	} else if fraction.MatchString(text) {
		text += "s"
	}
	at, err := time.ParseDuration(text)
	if err != nil || strings.HasPrefix(text, "-") {
		return Position{}, errors.New("it must be a frame's number (1500), a time (90s, 1h30m) or HH:MM:SS")
	}
	return Position{Time: at}, nil
}

// String gives text that ParsePosition reads.
func (p Position) String() string {
	if p.Time != 0 {
		return p.Time.String()
	}
	return strconv.Itoa(p.Frame)
}

// A Span chooses among a recording's frames, which keep their numbers and
// times. The zero value chooses all.
type Span struct {
	// Start is the first frame. An End that is a number is the last frame, and
	// one that is a time is the moment after the last.
	Start, End Position
	// Step takes every so many frames, from the first.
	Step int
}

// rounding is how far a frame's time may fall short of the moment that is meant.
const rounding = 500 * time.Microsecond

func (s Span) validate() error {
	switch {
	case s.Step < 0:
		return fmt.Errorf("step is %d: it must be above 0", s.Step)
	case min(s.Start.Frame, s.End.Frame) < 0 || min(s.Start.Time, s.End.Time) < 0:
		return errors.New("start and end must not be negative")
	case s.endsBefore(s.Start.Frame, s.Start.Time):
		return fmt.Errorf("end is %v: it must come after start, which is %v", s.End, s.Start)
	}
	return checkStep(s.Step, maxFPS)
}

// checkStep keeps the chosen frames' times far from overflowing.
func checkStep(step int, fps float64) error {
	const year = 365 * 24 * time.Hour
	if float64(step)/fps > year.Seconds() {
		return fmt.Errorf("step is %d: the frames taken would be more than a year apart", step)
	}
	return nil
}

func (s Span) startsAfter(number int, at time.Duration) bool {
	return number < s.Start.Frame || at < s.Start.Time-rounding
}

func (s Span) endsBefore(number int, at time.Duration) bool {
	return s.End.Frame > 0 && number > s.End.Frame || s.End.Time > 0 && at >= s.End.Time-rounding
}

// narrow describes the chosen frames, given the number of the input's first.
func (s Span) narrow(info Info, first int) Info {
	before := func(p Position) int { return max(p.Frame-first, int(p.Time.Seconds()*info.FPS+0.5)) }
	if last := before(s.End) + min(s.End.Frame, 1); s.End != (Position{}) && (info.Count == 0 || last < info.Count) {
		info.Count = last
	}
	// An estimate that the start has already outrun says nothing.
	if info.Count = max(info.Count-before(s.Start), 0); info.Count > 0 {
		info.Count = (info.Count-1)/s.Step + 1
	}
	info.FPS /= float64(s.Step)
	return info
}
