package bench

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
)

func (s *Scores) writeCSV(w io.Writer) error {
	records := [][]string{{
		"version", "method", "level", "category", "video", "videos_scored", "videos_failed",
		"recall", "specificity", "fpr", "fnr", "pwc", "precision", "f_measure", "fps",
		"tp", "fp", "fn", "tn", "shadow_errors", "error",
	}}
	for _, method := range s.Methods {
		for _, row := range method.Rows() {
			records = append(records, row.record(method.Method))
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func (r Row) record(method string) []string {
	var figures [8]string
	if r.Figures != nil {
		for i, measure := range r.List() {
			figures[i] = fmt.Sprintf("%.6f", measure.Value)
		}
	}
	if r.FPS > 0 {
		figures[len(figures)-1] = fmt.Sprintf("%.6f", r.FPS)
	}
	var counts [5]string
	if r.Counts != nil {
		for i, n := range []int64{r.TP, r.FP, r.FN, r.TN, r.ShadowErrors} {
			counts[i] = strconv.FormatInt(n, 10)
		}
	}
	names := []string{
		strconv.Itoa(formatVersion), asText(method), r.Level(), asText(r.Category), asText(r.Video),
		strconv.Itoa(r.Scored), strconv.Itoa(r.Failed),
	}
	return slices.Concat(names, figures[:], counts[:], []string{asText(r.Error)})
}

// notText matches what a spreadsheet may take for a formula, a number, a date
// or a truth value.
var notText = regexp.MustCompile(`(?i)^(\PL|(true|false)$|(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|` +
	`aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)[ .-]?\d)`)

// asText marks such a cell as text. Control characters go, as some spreadsheets
// start a new cell at them.
func asText(cell string) string {
	cell = printable(cell)
	if notText.MatchString(cell) {
		return "'" + cell
	}
	return cell
}
