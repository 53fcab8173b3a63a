package report

import (
	"bytes"
	"errors"
	"image"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// day is a day's recording whose events grow in area.
func day(count int, thumbnail []byte) *Report {
	r := &Report{
		Name: `<script>.mp4`, Size: image.Pt(640, 360), FPS: 25, Last: 24 * time.Hour,
		Clock:   time.Date(2025, 3, 1, 18, 10, 0, 0, time.FixedZone("", 19800)),
		Changes: func(func(events.Change, error) bool) {},
	}
	r.Entries = func(yield func(Entry, error) bool) {
		for i := range count {
			start := float64(i) * 86400 / float64(count)
			if !yield(Entry{events.Event{Number: i + 1, Start: start, End: start + 1, PeakArea: i}, Thumbnail{Whole: thumbnail, CloseUp: thumbnail}}, nil) {
				return
			}
		}
	}
	return r
}

func TestManyEventsMakeABoundedPageWithWorkingLinks(t *testing.T) {
	var page strings.Builder
	if err := day(3*mostShown, []byte("jpeg")).Write(&page); err != nil {
		t.Fatal(err)
	}
	text, ids := page.String(), map[string]bool{}
	for _, id := range regexp.MustCompile(`id="(\w+)"`).FindAllStringSubmatch(text, -1) {
		ids[id[1]] = true
	}
	links := regexp.MustCompile(`href="#(\w+)"`).FindAllStringSubmatch(text, -1)
	for _, link := range links {
		if !ids[link[1]] {
			t.Fatalf("the link to %s leads nowhere", link[1])
		}
	}
	if n := strings.Count(text, "<figure id"); n != mostShown || ids["e10000"] || !ids["e10001"] || len(links) < slots || len(text) > 2<<20 {
		t.Errorf("%d events and %d links in %d bytes", n, len(links), len(text))
	}
	for _, want := range []string{"15000 events", "5000 largest", ">Mar 2 00:00</span>", ">Mar 2 11:00</a>", "&lt;script&gt;"} {
		if !strings.Contains(text, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if bad := regexp.MustCompile(`<script|ZgotmplZ|NaN|Inf`).FindString(text); bad != "" {
		t.Errorf("the page has %s", bad)
	}
}

func TestManyCutsDoNotHideACoveredCamera(t *testing.T) {
	r := day(0, nil)
	r.Changes = func(yield func(events.Change, error) bool) {
		for i := range 3 * mostChanges {
			c := events.Change{Kind: subtract.Cut, Start: float64(2 * i), End: float64(2 * i)}
			if i == 3*mostChanges-1 {
				c = events.Change{Kind: subtract.Covered, Start: 43200, End: 64800}
			}
			if !yield(c, nil) {
				return
			}
		}
	}
	var page strings.Builder
	if err := r.Write(&page); err != nil || strings.Count(page.String(), "<li>") != mostChanges {
		t.Fatalf("got %d lines, %v", strings.Count(page.String(), "<li>"), err)
	}
	for _, want := range []string{
		"100 longest of the 300", "<b>cut to another view</b> at 0:02</li>", `<rect x="249" width="126"`,
		"<b>camera covered</b> from 12:00:00 to 18:00:00 (6 h 0 min)</li>\n</ul>",
	} {
		if !strings.Contains(page.String(), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestUnreadableEventsAreAnError(t *testing.T) {
	r, broken := day(0, nil), errors.New("broken")
	r.Entries = func(yield func(Entry, error) bool) { yield(Entry{}, broken) }
	if err := r.Write(new(bytes.Buffer)); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestThumbnail(t *testing.T) {
	const width, height = 2 * thumbnailSide, thumbnailSide
	bgr, mask := make([]byte, 3*width*height), make([]byte, width*height)
	for i := range mask {
		if image.Pt(i%width, i/width).In(image.Rect(100, 100, 200, 200)) {
			mask[i] = 255
			copy(bgr[3*i:], []byte{200, 100, 0})
		}
	}
	thumbnail := NewThumbnail(1, bgr, mask, image.Pt(width, height), image.Rect(100, 100, 200, 200))
	inside := []byte{0, 100, 200}
	for picture, wants := range map[*image.RGBA]map[image.Point][]byte{
		thumbnail.whole:   {{50, 75}: outline, {75, 99}: outline, {75, 75}: inside},
		thumbnail.closeUp: {{40, 30}: outline, {60, 10}: outline, {60, 30}: inside},
	} {
		for at, want := range wants {
			if got := picture.Pix[picture.PixOffset(at.X, at.Y):][:3]; !bytes.Equal(got, want) {
				t.Errorf("in %v, %v is %v, want %v", picture.Rect, at, got, want)
			}
		}
	}
}

func TestHeavyPicturesMeanFewerEvents(t *testing.T) {
	var page strings.Builder
	if err := day(40, make([]byte, pictureBytes/4)).Write(&page); err != nil || !strings.Contains(page.String(), "the 4 largest of the 40") {
		t.Errorf("got %d bytes, %v", page.Len(), err)
	}
}

func TestTimelineKeepsOneFrameOfADay(t *testing.T) {
	var line Timeline
	for second := range 86400 {
		line.Add(time.Duration(second)*time.Second, map[int]int{43200: 7}[second])
	}
	if got := line.path(24*time.Hour, time.Second); len(line.Peaks) > mostBins || got != "M0 100H498.7V0.0H500.6V100.0H1000V100z" {
		t.Errorf("%d bins: %s", len(line.Peaks), got)
	}
}
