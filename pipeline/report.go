package pipeline

import (
	"encoding/json"
	"fmt"
	"image"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/journal"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/report"
)

// An event's thumbnail is drawn again only when its objects have grown by this
// factor, and some time has passed, so that few frames are ever looked at.
const (
	thumbnailGrowth = 1.3
	thumbnailRest   = 250 * time.Millisecond
)

// A reporter gathers what report.html shows. Its journal has the events.
type reporter struct {
	growing
	run   *run
	size  image.Point
	mask  []byte
	saved struct {
		Tracker    *events.Tracker
		Timeline   report.Timeline
		Background []byte
		Thumbnail  report.Thumbnail // of the open event
		Area       int              // of the objects in it
		Drawn      time.Duration
	}
}

func openReport(r *run, path string, saved json.RawMessage) (*sink, error) {
	info := r.source.Info()
	p := &reporter{run: r, size: image.Pt(info.Width, info.Height)}
	p.saved.Tracker = r.newTracker(p.note)
	p.state, p.write, p.end = &p.saved, p.add, p.saved.Tracker.Finish
	p.settle = func() error {
		p.saved.Thumbnail.Encode()
		return nil
	}
	p.publish = func() error { return output.Write(path, p.report().Write) }
	s, err := p.open(path, saved)
	if err == nil {
		s.needsFrame = true
	}
	return s, err
}

func (p *reporter) add(it *item) error {
	s, tracker := &p.saved, p.saved.Tracker
	p.run.track(tracker, it)
	s.Timeline.Add(it.time-tracker.First, tracker.Area)
	if s.Background == nil {
		pix := make([]byte, len(it.frame.Pix))
		it.result.DrawBackground(pix)
		s.Background = report.Background(pix, p.run.options.watched, p.size)
	}
	better := float64(tracker.Area) > thumbnailGrowth*float64(s.Area)
	if tracker.Counting && better && (s.Area == 0 || it.time-s.Drawn >= thumbnailRest) {
		if p.mask == nil {
			p.mask = make([]byte, p.size.X*p.size.Y)
		}
		it.result.DrawMask(p.mask)
		s.Thumbnail = report.NewThumbnail(tracker.Count, it.frame.Pix, p.mask, p.size, tracker.Largest)
		s.Area, s.Drawn = tracker.Area, it.time
	}
	return nil
}

func (p *reporter) note(e Event, ended bool) {
	if ended {
		p.saved.Thumbnail.Encode()
		p.appendJSON(report.Entry{Event: e, Thumbnail: p.saved.Thumbnail})
		p.saved.Thumbnail, p.saved.Area = report.Thumbnail{}, 0
	}
}

func (p *reporter) report() *report.Report {
	s, summary := &p.saved, &p.run.summary
	page := &report.Report{
		Name: filepath.Base(summary.Input.Path), Size: p.size, FPS: p.run.source.Info().FPS,
		Frames: s.Tracker.Frames, First: s.Tracker.First, Last: s.Tracker.Last,
		Timeline: s.Timeline, Background: s.Background, Restricted: summary.Settings.RegionSum != "",
		Entries: journal.Decode(p.Records(), fromJSON[report.Entry]),
	}
	switch more := len(p.run.inputs) - 1; {
	case summary.Settings.Name != "":
		page.Name = summary.Settings.Name
	case summary.Input.Path == "-":
		page.Name = "Piped video"
	case p.run.isStream:
		page.Name = summary.Input.Path // without its password
	case more > 0:
		page.Name += fmt.Sprintf(" and %d more", more)
	}
	if !s.Tracker.ClockJumped {
		page.Clock = s.Tracker.Clock
	}
	if p.run.cutShort {
		page.Notices = append(page.Notices, "The run was stopped before the input ended.")
	}
	if summary.Stream != nil {
		for _, o := range summary.Stream.Outages {
			page.Outages = append(page.Outages, report.Outage(o))
		}
	}
	if len(summary.Warnings) > 0 {
		page.Notices = append(page.Notices, fmt.Sprintf("Part of the input could not be read, first %s. See run.json.", summary.Warnings[0]))
	}
	return page
}
