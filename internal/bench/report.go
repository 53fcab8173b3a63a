package bench

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/sink/page"
	"github.com/bgsplit/bgsplit/metrics"
)

// chartPoints bounds a curve's points; longer videos pool neighbouring frames.
const chartPoints = 250

//go:embed report.html
var reportText string

var reportPage = page.New(reportText, template.FuncMap{"anchor": anchor})

func anchor(category, video string) string { return fmt.Sprintf("v%x", category+"/"+video) }

// A section shows one video.
type section struct {
	Category, Name string
	// First and Last are the frames at the chart's edges, if it has a curve.
	First, Last int
	Charted     bool
	Trials      []trialView
}

type trialView struct {
	*Trial
	Series int // picks the colour
	Curve  string
	Worst  []example
}

func (s *Scores) writeReport(w io.Writer) error {
	var sections []section
	for trials := range slices.Chunk(s.trials, len(s.Methods)) {
		sections = append(sections, newSection(trials))
	}
	tables := s.tables()
	if n := len(s.Methods); n > 1 { // a page is read from the top, a terminal from the bottom
		tables = slices.Concat(tables[n:], tables[:n])
	}
	return reportPage.Execute(w, map[string]any{"Scores": s, "Tables": tables, "Sections": sections, "Legend": legend})
}

func newSection(trials []*Trial) section {
	const colours = 8 // as in report.html
	s := section{Category: trials[0].Video.Category, Name: trials[0].Video.Name}
	for i, trial := range trials {
		view := trialView{Trial: trial, Series: i % colours, Worst: trial.worst}
		if scored := trial.score.Frames; trial.Err == nil {
			s.First, s.Last, s.Charted = scored[0].Number, scored[len(scored)-1].Number, true
			view.Curve = curve(scored)
		}
		s.Trials = append(s.Trials, view)
	}
	return s
}

// curve is F over time, as an SVG path in a box of 1000 by 100. It breaks where
// there is no truth, or nothing in either truth or mask to give F a value.
func curve(scored []metrics.Frame) string {
	first, span := scored[0].Number, max(scored[len(scored)-1].Number-scored[0].Number, 1)
	var path strings.Builder
	joined, previous := false, 0.0
	for group := range slices.Chunk(scored, (len(scored)+chartPoints-1)/chartPoints) {
		var sum metrics.Counts
		for _, frame := range group {
			sum.Merge(frame.Counts)
		}
		if sum.TP+sum.FP+sum.FN == 0 {
			joined = false
			continue
		}
		x, y := 1000*float64(group[len(group)/2].Number-first)/float64(span), 100*(1-sum.FMeasure())
		// A gap is a step several times the usual one.
		if usual := 1000 * float64(len(group)) / float64(len(scored)); joined && x-previous < 10*usual {
			fmt.Fprintf(&path, "L%.1f %.1f", x, y)
		} else {
			fmt.Fprintf(&path, "M%.1f %.1fh0", x, y) // h0 makes a lone point show
		}
		joined, previous = true, x
	}
	return path.String()
}
