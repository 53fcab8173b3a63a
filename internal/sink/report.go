package sink

import (
	"encoding/json"
	"image"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/sink/report"
	"github.com/bgsplit/bgsplit/internal/store/journal"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// An event's thumbnail is drawn again only when its objects have grown by this
// factor, and some time has passed, so that few frames are ever looked at.
const (
	thumbnailGrowth = 1.3
	thumbnailRest   = 250 * time.Millisecond
)

// A reporter gathers what report.html shows. Its journal has the events and changes.
type reporter struct {
	growing
	setup Setup
	size  image.Point
	mask  []byte
	saved struct {
		Timeline   report.Timeline
		Background []byte
		Thumbnail  report.Thumbnail // of the open event
		Area       int              // of the objects in it
		Drawn      time.Duration
	}
}

// Report writes report.html.
func Report(setup Setup, path string, saved json.RawMessage) (*Files, error) {
	p := &reporter{setup: setup, size: image.Pt(setup.Info.Width, setup.Info.Height)}
	p.state, p.write, p.end = &p.saved, p.add, func(end End) { p.enter(end.Update) }
	p.settle = func() error {
		p.saved.Thumbnail.Encode()
		return nil
	}
	p.publish = func(end End) error { return output.Write(path, p.report(end).Write) }
	return p.open(path, saved, true)
}

func (p *reporter) add(f *Frame) error {
	s, now := &p.saved, f.Activity
	p.enter(f.Update)
	s.Timeline.Add(f.Time-now.First, now.Area)
	if s.Background == nil {
		s.Background = report.Background(f.Result.Background().Pix, p.setup.Watched, p.size)
	}
	better := float64(now.Area) > thumbnailGrowth*float64(s.Area)
	if now.Counting && better && (s.Area == 0 || f.Time-s.Drawn >= thumbnailRest) {
		if p.mask == nil {
			p.mask = make([]byte, p.size.X*p.size.Y)
		}
		f.Result.DrawMask(p.mask)
		s.Thumbnail = report.NewThumbnail(now.Count, f.Image.Pix, p.mask, p.size, now.Largest)
		s.Area, s.Drawn = now.Area, f.Time
	}
	return nil
}

// enter adds what has ended to the journal.
func (p *reporter) enter(u events.Update) {
	p.appendChanges(u)
	for _, e := range u.Ended() {
		p.saved.Thumbnail.Encode()
		p.appendJSON(report.Entry{Event: p.setup.withClip(e), Thumbnail: p.saved.Thumbnail})
		p.saved.Thumbnail, p.saved.Area = report.Thumbnail{}, 0
	}
}

func (p *reporter) report(end End) *report.Report {
	s, all := &p.saved, end.Activity
	records, changes := p.eventsAndChanges()
	page := &report.Report{
		Name: filepath.Base(p.setup.Dir), Size: p.size, FPS: p.setup.Info.FPS, Frames: all.Frames, First: all.First, Last: all.Last,
		Timeline: s.Timeline, Background: s.Background, Restricted: p.setup.Watched != nil,
		Entries: journal.Decode(records, fromJSON[report.Entry]), Changes: changes,
	}
	if !all.ClockJumped {
		page.Clock = all.Clock
	}
	if end.Stopped {
		page.Notices = append(page.Notices, "The run was stopped before the input ended.")
	}
	if p.setup.Describe != nil {
		p.setup.Describe(page)
	}
	return page
}
