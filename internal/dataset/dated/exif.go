package dated

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bep/imagemeta"
)

var exifFormats = map[string]imagemeta.ImageFormat{
	".jpg": imagemeta.JPEG, ".jpeg": imagemeta.JPEG, ".png": imagemeta.PNG,
	".tif": imagemeta.TIFF, ".tiff": imagemeta.TIFF, ".webp": imagemeta.WebP,
}

// readEXIF sets the shots' times, if most have one and they are not all the
// same. A picture without, such as a damaged one, stays beside its neighbour.
func readEXIF(shots []shot) bool {
	var times []time.Time
	var fractions []int
	missing := 0
	for _, s := range shots {
		at, fraction := taken(s.Path)
		if at.IsZero() {
			if missing++; 2*missing >= len(shots) {
				return false
			}
		}
		times, fractions = append(times, at), append(fractions, fraction)
	}
	// A fraction comes without its leading zeros, so the longest gives the unit.
	unit := time.Second
	for range strconv.Itoa(slices.Max(fractions)) {
		unit /= 10
	}
	for i := range times {
		times[i] = times[i].Add(time.Duration(fractions[i]) * unit)
	}
	last := cmp.Or(times...)
	if len(times) > 1 && !slices.ContainsFunc(times, func(at time.Time) bool { return !at.IsZero() && !at.Equal(last) }) {
		return false
	}
	for i, at := range times {
		last = cmp.Or(at, last)
		shots[i].at = last
	}
	return true
}

// taken returns when the shutter opened, or zero, and the digits of the second's
// fraction. EXIF's other dates tell when the file was written, as by an export.
func taken(path string) (time.Time, int) {
	const date, fraction, offset = "DateTimeOriginal", "SubSecTimeOriginal", "OffsetTimeOriginal"
	file, err := os.Open(path)
	if err != nil {
		return time.Time{}, 0
	}
	defer file.Close()
	tags := map[string]string{}
	_, _ = imagemeta.Decode(imagemeta.Options{ // a damaged picture is reported when it is decoded
		R: file, ImageFormat: exifFormats[strings.ToLower(filepath.Ext(path))], Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Tag == date || tag.Tag == fraction || tag.Tag == offset },
		HandleTag: func(tag imagemeta.TagInfo) error {
			tags[tag.Tag] = strings.TrimSpace(fmt.Sprint(tag.Value))
			return nil
		},
	})
	zone := wallClock
	if stated, err := time.Parse("Z07:00", tags[offset]); err == nil {
		zone = time.FixedZone(stated.Zone())
	}
	at, err := time.ParseInLocation("2006:01:02 15:04:05", tags[date], zone)
	if err != nil || !Plausible(at) {
		return time.Time{}, 0
	}
	digits, _ := strconv.Atoi(tags[fraction]) // 0 if it is missing
	return at, max(digits, 0)
}
