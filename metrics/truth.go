package metrics

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bgsplit/bgsplit/internal/dataset/labelled"
	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// Truth is the labelled frames of one video that are to be scored.
type Truth struct {
	video labelled.Video
	files []numbered.File
	// first is the number that the truth gives the input's first frame: 0 or 1.
	first int
	// fromZero says that the truth counts a video file's frames from 0.
	fromZero bool
	region   *region // nil if all of the frame counts
}

// OpenTruth lists the truth of a video. dir is the video's folder in CDnet's
// layout, its groundtruth folder, or any folder of numbered truth pictures.
// ROI.bmp and temporalROI.txt apply if they are there.
func OpenTruth(dir string) (*Truth, error) {
	video, err := labelled.Open(dir)
	if err != nil {
		return nil, err
	}
	files, err := numbered.List(video.Truth)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no numbered truth pictures", video.Truth)
	}
	t := &Truth{video: video, files: files, first: min(files[0].Number, 1), fromZero: files[0].Number == 0 && video.FromFile()}
	if video.Range != "" {
		if err := t.keepRange(video.Range); err != nil {
			return nil, err
		}
	}
	if video.Region != "" {
		if t.region, err = readRegion(video.Region); err != nil {
			return nil, err
		}
	}
	return t, nil
}

var twoNumbers = regexp.MustCompile(`^([0-9]{1,9})[\s\p{Zs},;]+([0-9]{1,9})$`)

// keepRange drops the frames outside the range that a temporalROI.txt gives.
func (t *Truth) keepRange(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	found := twoNumbers.FindStringSubmatch(strings.TrimSpace(string(text)))
	if found == nil {
		return fmt.Errorf("%s: want the numbers of the first and last frame to score, found %.40q", path, text)
	}
	first, _ := strconv.Atoi(found[1])
	last, _ := strconv.Atoi(found[2])
	all := span(t.files)
	t.files = slices.DeleteFunc(t.files, func(f numbered.File) bool { return f.Number < first || f.Number > last })
	if len(t.files) == 0 {
		return fmt.Errorf("%s: no truth from frame %d to %d; the truth is numbered %s", path, first, last, all)
	}
	return nil
}

// match finds the mask of each scored frame.
func (t *Truth) match(dir string) ([]Frame, error) {
	masks, err := numbered.List(dir)
	if err != nil {
		return nil, err
	}
	if len(masks) == 0 {
		return nil, fmt.Errorf("%s has no numbered masks", dir)
	}
	shift := 0
	if t.fromZero && masks[0].Number > 0 {
		shift = 1
	}
	frames := make([]Frame, len(t.files))
	for i, truth := range t.files {
		at, found := findNumber(masks, truth.Number+shift)
		if !found {
			return nil, fmt.Errorf("%s has no mask for frame %d (%s); the masks are numbered %s, the scored truth %s",
				dir, truth.Number+shift, filepath.Base(truth.Path), span(masks), span(t.files))
		}
		frames[i] = Frame{Number: masks[at].Number, MaskPath: masks[at].Path, TruthPath: truth.Path}
	}
	return frames, nil
}

func findNumber(files []numbered.File, number int) (at int, found bool) {
	return slices.BinarySearchFunc(files, number, func(f numbered.File, number int) int { return f.Number - number })
}

func span(files []numbered.File) string {
	return fmt.Sprintf("%d to %d", files[0].Number, files[len(files)-1].Number)
}
