package dated

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// knowledge is how much is known of when pictures were taken.
type knowledge int

const (
	nothing knowledge = iota
	order
	intervals
	timeOfDay
)

// A layout finds a time in a name.
type layout struct{ *regexp.Regexp }

// newLayout takes a pattern in which Y, M, D, h, m and s are fields, y is a year
// of two digits, f is what may follow the seconds, ~ is a separator, and _ is what
// follows a date.
func newLayout(pattern string) layout {
	return layout{regexp.MustCompile(`(?:^|\D)` + strings.NewReplacer(
		`\D`, `\D`, "y", `(?P<y>\d\d)`, "Y", `(?P<Y>(?:19|20)\d\d)`, "M", `(?P<M>\d\d)`, "D", `(?P<D>\d\d)`,
		"h", `(?P<h>\d\d)`, "m", `(?P<m>\d\d)`, "s", `(?P<s>\d\d)`,
		"f", `(?:[.,](?P<f>\d{1,9})|(?P<f>\d{3}|\d{6}))?(?: ?(?P<half>[AaPp])[Mm]\b|(?P<utc>Z))?`,
		"~", `[-_.: hm]`, "_", `(?:[-_. T]{1,3}| at )`,
	).Replace(pattern) + `(?:\D|$)`)}
}

var (
	toTheSecond = newLayout(`Y~?M~?D_?h~?m~?sf`)
	toTheMinute = newLayout(`Y~?M~?D_?h~?m`)
	dayOnly     = newLayout(`Y~?M~?D`)
	clockOnly   = newLayout(`^\D*h~m~sf\D*$`)
	// doubtful are the layouts of which one name can fit several.
	doubtful = []layout{
		newLayout(`(?:D~M~Y|DMY)_h~?m~?sf`), newLayout(`(?:M~D~Y|MDY)_h~?m~?sf`),
		newLayout(`(?:D~M~y|DMy)_h~?m~?sf`), newLayout(`(?:M~D~y|MDy)_h~?m~?sf`),
		newLayout(`(?:y~M~D|yMD)_h~?m~?sf`),
	}
	// unixTime is the seconds since 1970, from 2008 to 2033, and any fraction.
	unixTime = regexp.MustCompile(`(?:^|\D)(1[2-9]\d{8})(?:\.(\d{1,9})|((?:\d{3}){0,3}))(?:\D|$)`)
)

// parse returns zero if the name holds no such time.
func (l layout) parse(name string) time.Time {
	match := l.FindStringSubmatch(name)
	if match == nil {
		return time.Time{}
	}
	field := func(key, otherwise string) string {
		for i, text := range match {
			if text != "" && l.SubexpNames()[i] == key {
				return text
			}
		}
		return otherwise
	}
	format, zone := "2006 01 02 15 04 05", wallClock
	text := strings.Join([]string{
		field("Y", "20"+field("y", "00")), field("M", "01"), field("D", "01"), field("h", "00"), field("m", "00"), field("s", "00") + "." + field("f", "0"),
	}, " ")
	if half := field("half", ""); half != "" {
		format, text = "2006 01 02 03 04 05 PM", text+" "+strings.ToUpper(half)+"M"
	}
	if field("utc", "") != "" {
		zone = time.UTC
	}
	if at, err := time.ParseInLocation(format, text, zone); err == nil && Plausible(at) {
		return at
	}
	return time.Time{}
}

func parseUnix(name string) time.Time {
	match := unixTime.FindStringSubmatch(name)
	if match == nil {
		return time.Time{}
	}
	nanoseconds, _ := strconv.ParseInt((match[1] + match[2] + match[3] + "000000000")[:19], 10, 64) // they are digits
	return time.Unix(0, nanoseconds)
}

// InName returns the time in a recording's name, or zero. With no other names to
// compare, only a year-first date with the seconds is beyond doubt.
func InName(path string) time.Time {
	at := toTheSecond.parse(filepath.Base(path))
	if at.Location() == wallClock {
		return inLocalZone(at)
	}
	return at
}

// readNames orders pictures by the dates in their names, if all have one.
func readNames(files []numbered.File) ([]shot, knowledge) {
	for _, parse := range []func(string) time.Time{toTheSecond.parse, toTheMinute.parse, parseUnix} {
		if shots := parseAll(files, parse); shots != nil && !isCounter(shots) {
			return shots, timeOfDay
		}
	}
	var readings [][]shot
	for _, l := range doubtful {
		if shots := parseAll(files, l.parse); shots != nil && !isCounter(shots) {
			readings = append(readings, shots)
		}
	}
	if len(readings) == 1 {
		return readings[0], timeOfDay
	} else if len(readings) > 1 { // 01-03 may be in January or March, but the wrong reading makes days into months
		return slices.MinFunc(readings, func(a, b []shot) int { return cmp.Compare(span(a), span(b)) }), intervals
	}
	if shots := parseAll(files, dayOnly.parse); shots != nil {
		if len(slices.CompactFunc(slices.Clone(shots), func(a, b shot) bool { return a.at.Equal(b.at) })) < len(shots) {
			return shots, order // several a day, at unknown times
		}
		return shots, intervals
	}
	if shots := parseAll(files, clockOnly.parse); shots != nil {
		return shots, intervals
	}
	return nil, nothing
}

// parseAll returns the pictures in order, or nil unless every name has a time
// and they are not all the same: that is when a series began.
func parseAll(files []numbered.File, parse func(name string) time.Time) (shots []shot) {
	for _, file := range files {
		at := parse(filepath.Base(file.Path))
		if at.IsZero() {
			return nil
		}
		shots = append(shots, shot{file, at})
	}
	slices.SortStableFunc(shots, func(a, b shot) int {
		if order := a.at.Compare(b.at); order != 0 {
			return order
		}
		return numbered.Compare(a.File, b.File)
	})
	if span(shots) == 0 {
		return nil
	}
	return shots
}

func span(shots []shot) time.Duration { return shots[len(shots)-1].at.Sub(shots[0].at) }

// isCounter reports names such as 20250301_0001 to 20250301_0040, which only
// look like the first moments of a day.
func isCounter(shots []shot) bool {
	for i, s := range shots {
		if s.at.Hour() > 0 || s.at.YearDay() != shots[0].at.YearDay() || s.Number != shots[0].Number+i {
			return false
		}
	}
	return shots[0].Number <= 1
}
