package batch

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"net/url"
	"slices"

	"github.com/bgsplit/bgsplit/internal/sink/page"
)

//go:embed index.html
var indexText string

var indexPage = page.New(indexText, template.FuncMap{"link": link})

// link leads to the most telling file of a result, or nowhere if there is none.
func link(e *Entry) string {
	switch folder := "./" + url.PathEscape(e.Name) + "/"; {
	case !e.Status.Finished():
		return ""
	case e.Report:
		return folder + reportName
	default:
		return folder
	}
}

// writeIndex lists what needs attention, and then the results.
func (m *manifest) writeIndex(w io.Writer) error {
	var outcomes []Outcome
	var troubled, finished []*Entry
	busiest := 0
	for _, entry := range m.Recordings {
		outcomes = append(outcomes, entry.Outcome)
		if entry.Status != Done {
			troubled = append(troubled, entry)
		}
		if entry.Status.Finished() {
			finished = append(finished, entry)
		}
		if entry.Events != nil {
			busiest = max(busiest, *entry.Events)
		}
	}
	slices.SortStableFunc(troubled, func(a, b *Entry) int {
		return cmp.Compare(slices.Index(statuses, a.Status), slices.Index(statuses, b.Status))
	})
	sortNaturally(finished, func(e *Entry) string { return e.Name })
	return indexPage.Execute(w, map[string]any{"Tally": Sum(outcomes), "Troubled": troubled, "Finished": finished, "Busiest": busiest})
}
