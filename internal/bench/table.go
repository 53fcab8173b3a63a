package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/bgsplit/bgsplit/metrics"
)

// A table is the text that the terminal and the report both show.
type table struct {
	Title  string
	Header []string
	Lines  []line
}

// A line has a cell for each column, or none if it has no figures.
type line struct {
	Row
	Name  string
	Cells []string
	Note  string
}

// tables has one table for each method and, if there are several, a comparison.
func (s *Scores) tables() (tables []table) {
	for _, method := range s.Methods {
		tables = append(tables, method.table())
	}
	if len(s.Methods) > 1 {
		tables = append(tables, s.comparison())
	}
	return tables
}

// columns puts the F-measure first, where a narrow screen still shows it.
func columns(f metrics.Figures) []metrics.Measure {
	all := f.List()
	return slices.Concat(all[len(all)-1:], all[:len(all)-1])
}

func (m MethodScores) table() table {
	t := table{Title: m.Method}
	for _, measure := range columns(metrics.Figures{}) {
		t.Header = append(t.Header, measure.Name)
	}
	timed := m.Overall.FPS > 0
	if timed {
		t.Header = append(t.Header, "Frames/s")
	}
	for _, row := range m.Rows() {
		l := line{Row: row, Name: row.name(), Note: row.note()}
		if row.Figures != nil {
			for _, measure := range columns(*row.Figures) {
				l.Cells = append(l.Cells, fmt.Sprintf("%.4f", measure.Value))
			}
			if timed {
				l.Cells = append(l.Cells, row.speedText())
			}
		}
		t.Lines = append(t.Lines, l)
	}
	return t
}

func (s *Scores) comparison() table {
	t := table{Title: "F-measure"}
	for _, row := range s.Methods[0].Rows() {
		t.Lines = append(t.Lines, line{Row: row, Name: row.name()})
	}
	speeds := line{Name: "Frames/s"}
	for _, method := range s.Methods {
		t.Header = append(t.Header, printable(method.Method))
		for i, row := range method.Rows() {
			cell := "failed"
			if row.Figures != nil {
				cell = fmt.Sprintf("%.4f", row.Figures.FMeasure)
			}
			if row.Figures != nil && row.Failed > 0 {
				cell, t.Lines[i].Note = "*"+cell, "* without the failed videos"
			}
			t.Lines[i].Cells = append(t.Lines[i].Cells, cell)
		}
		speeds.Cells = append(speeds.Cells, method.Overall.speedText())
	}
	t.Lines = append(t.Lines, speeds)
	return t
}

func (r Row) speedText() string {
	if r.FPS == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", r.FPS)
}

func (r Row) name() string { return cmp.Or(r.Video, r.Category, "Overall") }

func (r Row) note() string {
	switch {
	case r.Error != "":
		return "failed: " + r.Error
	case r.Scored == 0:
		return "no video was scored"
	case r.Failed > 0:
		return fmt.Sprintf("only %d of %d videos", r.Scored, r.Scored+r.Failed)
	}
	return ""
}

// Print writes the tables as text.
func (s *Scores) Print(w io.Writer) error {
	var texts []string
	for _, t := range s.tables() {
		texts = append(texts, t.String())
	}
	_, err := io.WriteString(w, strings.Join(texts, "\n"))
	return err
}

func (t table) String() string {
	lines := append([]line{{Name: t.Title, Cells: t.Header}}, t.Lines...)
	nameWidth, widths := 0, make([]int, len(t.Header))
	for i, l := range lines {
		if l.Video != "" {
			lines[i].Name = "  " + l.Name
		}
		nameWidth = max(nameWidth, runewidth.StringWidth(printable(lines[i].Name)))
		for column, cell := range l.Cells {
			widths[column] = max(widths[column], runewidth.StringWidth(cell))
		}
	}
	var all strings.Builder
	for _, l := range lines {
		fields := []string{runewidth.FillRight(printable(l.Name), nameWidth)}
		for column, cell := range l.Cells {
			fields = append(fields, runewidth.FillLeft(cell, widths[column]))
		}
		if l.Note != "" {
			fields = append(fields, printable(l.Note))
		}
		all.WriteString(strings.Join(fields, "  ") + "\n")
	}
	return all.String()
}

// printable keeps a file's name from steering the terminal.
func printable(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}
