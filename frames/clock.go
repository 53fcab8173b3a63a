package frames

import (
	"cmp"
	"os"
	"time"

	"github.com/bgsplit/bgsplit/internal/dataset/dated"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

// StartTime returns the time of day of a recording's first frame, from its
// metadata or else a date in its name. It is zero if neither says, and for
// pictures whose own times the options overrule.
func StartTime(path string, options Options) time.Time {
	switch file, err := os.Stat(path); {
	case err == nil && file.IsDir():
		pictures, _ := listPictures(path, options.withDefaults()) // Open reports the error
		return pictures.Start
	case err == nil && file.Mode().IsRegular():
		return cmp.Or(libav.Created(path), dated.InName(path))
	}
	return time.Time{}
}
