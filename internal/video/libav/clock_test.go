package libav

import (
	"slices"
	"testing"
	"time"
)

func TestClock(t *testing.T) {
	const none = noStamp
	for name, c := range map[string]struct{ stamps, want []time.Duration }{
		"a gap":                        {[]time.Duration{5, 6, 9}, []time.Duration{0, 1, 4}},
		"joined recordings":            {[]time.Duration{5, 6, 2, 3}, []time.Duration{0, 1, 2, 3}},
		"a timestamp that sticks":      {[]time.Duration{5, 5, 5, 6}, []time.Duration{0, 1, 2, 3}},
		"no timestamps":                {[]time.Duration{none, none, none}, []time.Duration{0, 1, 2}},
		"a gap after unstamped frames": {[]time.Duration{5, none, 25, none}, []time.Duration{0, 1, 20, 21}},
		"a timestamp a frame early":    {[]time.Duration{5, none, 8, 8, none, 10}, []time.Duration{0, 1, 2, 3, 4, 5}},
	} {
		clock, got := clock{period: time.Second}, []time.Duration{}
		for _, stamp := range c.stamps {
			if stamp != none {
				stamp *= 1e9 // the table is in seconds
			}
			clock.tick(stamp)
			got = append(got, clock.now/time.Second)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
