package frames

import (
	"os"
	"time"

	"github.com/bgsplit/bgsplit/internal/libav"
)

// StartTime returns the time of day of a recording's first frame, or zero if
// the recording does not say.
func StartTime(path string) time.Time {
	if file, err := os.Stat(path); err != nil || !file.Mode().IsRegular() {
		return time.Time{}
	}
	return libav.Created(path)
}
