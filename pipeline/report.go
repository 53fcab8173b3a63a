package pipeline

import (
	"fmt"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/sink/report"
)

// describeReport adds to report.html what the summary says of the input.
func (r *run) describeReport(page *report.Report) {
	s := &r.summary
	page.Name, page.Restricted = filepath.Base(s.Input.Path), s.Settings.RegionSum != ""
	switch more := len(s.Input.Parts) - 1; {
	case s.Settings.Name != "":
		page.Name = s.Settings.Name
	case s.Input.Path == "-":
		page.Name = "Piped video"
	case s.Stream != nil:
		page.Name = s.Input.Path // without its password
	case more > 0:
		page.Name += fmt.Sprintf(" and %d more", more)
	}
	if s.Stream != nil {
		for _, o := range s.Stream.Outages {
			page.Outages = append(page.Outages, report.Outage(o))
		}
	}
	if len(s.Warnings) > 0 {
		page.Notices = append(page.Notices, fmt.Sprintf("Part of the input could not be read, first %s. See run.json.", s.Warnings[0]))
	}
}
