package events

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"time"
)

// FormatVersion is the version of events.json and events.csv.
const FormatVersion = 1

// WriteJSON writes events.json, an event or a change a line, without holding them all.
func WriteJSON(w io.Writer, all iter.Seq2[Event, error], changes iter.Seq2[Change, error]) error {
	if err := writeList(w, fmt.Sprintf(`{"format_version": %d, "events": [`, FormatVersion), all, "], "); err != nil {
		return err
	}
	return writeList(w, `"changes": [`, changes, "]}\n")
}

func writeList[T any](w io.Writer, before string, all iter.Seq2[T, error], after string) error {
	if _, err := io.WriteString(w, before); err != nil {
		return err
	}
	separator := "\n"
	for item, err := range all {
		if err != nil {
			return err
		}
		line, err := json.Marshal(item)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%s%s", separator, line); err != nil {
			return err
		}
		separator = ",\n"
	}
	_, err := io.WriteString(w, "\n"+after)
	return err
}

// WriteCSV writes events.csv. No cell holds a user's text, so none needs quotes.
func WriteCSV(w io.Writer, all iter.Seq2[Event, error]) error {
	const header = "number,start,end,first_frame,last_frame,padded_start,padded_end,start_clock,end_clock," +
		"x,y,width,height,peak_frame,peak_time,peak_area,clip\n"
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	for e, err := range all {
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%d,%.6f,%.6f,%d,%d,%.6f,%.6f,%s,%s,%d,%d,%d,%d,%d,%.6f,%d,%s\n",
			e.Number, e.Start, e.End, e.FirstFrame, e.LastFrame, e.PaddedStart, e.PaddedEnd, clockCell(e.StartClock), clockCell(e.EndClock),
			e.Box.X, e.Box.Y, e.Box.Width, e.Box.Height, e.PeakFrame, e.PeakTime, e.PeakArea, e.Clip); err != nil {
			return err
		}
	}
	return nil
}

func clockCell(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format("2006-01-02T15:04:05.000Z07:00")
}
