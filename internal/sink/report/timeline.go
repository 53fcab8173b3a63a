package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// mostBins is about a bin for each pixel of a wide page.
const mostBins = 1024

// A Timeline is the largest moving area in each stretch of a recording. The
// stretches double as it goes on, so its size is bounded. The zero value is
// empty, and it survives a trip through JSON.
type Timeline struct {
	Width time.Duration
	Peaks []int // -1 where no frame lies
}

// Add notes a frame, by its time from the first.
func (t *Timeline) Add(at time.Duration, area int) {
	t.Width = max(t.Width, 10*time.Millisecond)
	for at/t.Width >= mostBins {
		halved := t.Peaks[:0]
		for pair := range slices.Chunk(t.Peaks, 2) {
			halved = append(halved, slices.Max(pair))
		}
		t.Peaks, t.Width = halved, 2*t.Width
	}
	bin := int(max(at, 0) / t.Width)
	for len(t.Peaks) <= bin {
		t.Peaks = append(t.Peaks, -1)
	}
	t.Peaks[bin] = max(t.Peaks[bin], area)
}

// path is an SVG shape in a box of 1000 by 100. Its height goes by the square
// root, so that a person still shows beside a lorry. A frame holds until the
// next, unless that is more than hold away.
func (t *Timeline) path(span, hold time.Duration) string {
	var path strings.Builder
	path.WriteString("M0 100")
	top, level, shown, last := float64(t.peak()), 0, 0, 0
	for i, area := range t.Peaks {
		if area >= 0 {
			level, last = area, i
		} else if time.Duration(i-last)*t.Width > hold {
			level = 0
		}
		if level != shown {
			fmt.Fprintf(&path, "H%.1fV%.1f", 1000*float64(i)*float64(t.Width)/float64(span), 100-100*math.Sqrt(float64(level)/top))
			shown = level
		}
	}
	return path.String() + "H1000V100z"
}

func (t *Timeline) peak() int { return slices.Max(append([]int{0}, t.Peaks...)) }

// tickStep is the round length of time that divides a span into a few parts.
func tickStep(span time.Duration) time.Duration {
	const most = 5 // labels that fit a phone
	for _, seconds := range []int{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200} {
		if step := time.Duration(seconds) * time.Second; span <= most*step {
			return step
		}
	}
	const day = 24 * time.Hour
	return (span/most + day).Truncate(day)
}
