package cli

import (
	"fmt"
	"time"

	"github.com/bgsplit/bgsplit/frames"
)

func startTime(path string) time.Time { return frames.StartTime(path, frames.Options{}) }

// warnOfDisorder names the first of the joined inputs that is older than the one before.
func warnOfDisorder(inputs []string) {
	if len(inputs) < 2 {
		return
	}
	var latest time.Time
	var before string
	for _, input := range inputs {
		switch began := startTime(input); {
		case began.IsZero():
		case began.Before(latest):
			warn(fmt.Sprintf("time goes back in the joined recording: %s began before %s", input, before))
			return
		default:
			latest, before = began, input
		}
	}
}
