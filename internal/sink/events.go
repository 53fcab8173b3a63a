package sink

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/sink/report"
	"github.com/bgsplit/bgsplit/internal/store/journal"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// The files that events name.
const (
	SnapshotNames = "snapshots/event#.jpg"
	ClipNames     = "clips/event#.mp4"
)

// withClip adds to an event where its clip is, if it has one.
func (s Setup) withClip(e events.Event) events.Event {
	if s.Clips {
		e.Clip = NumberedPath(ClipNames, e.Number)
	}
	return e
}

// Events writes events.json and events.csv, and the snapshots. It also calls
// OnChange, and OnEvent, which can then count on the snapshot being there.
func Events(setup Setup, path string, saved json.RawMessage) (*Files, error) {
	g := new(growing)
	note := func(u events.Update) {
		g.appendChanges(u)
		for _, notice := range u.Changes {
			if setup.OnChange != nil {
				setup.OnChange(notice.Change, notice.Ended)
			}
		}
		for _, notice := range u.Events {
			e := setup.withClip(notice.Event)
			if notice.Ended {
				g.appendJSON(e)
			}
			if setup.OnEvent != nil {
				setup.OnEvent(e, notice.Ended)
			}
		}
	}
	g.write = func(f *Frame) (err error) {
		for _, notice := range f.Events {
			if setup.Snapshots && !notice.Ended {
				err = saveSnapshot(filepath.Join(setup.Dir, NumberedPath(SnapshotNames, notice.Number)), f.Image)
			}
		}
		note(f.Update)
		return err
	}
	g.end = func(end End) { note(end.Update) }
	g.publish = func(end End) error {
		if !setup.EventFiles {
			return nil
		}
		return writeEvents(path, g, end.Activity.Last)
	}
	return g.open(path, saved, setup.Snapshots)
}

func writeEvents(path string, ended *growing, lastFrame time.Duration) error {
	records, changes := ended.eventsAndChanges()
	all := journal.Decode(records, func(record []byte, e *events.Event) error {
		err := json.Unmarshal(record, e)
		e.PaddedEnd = min(e.PaddedEnd, events.Seconds(lastFrame)) // unknown when it ended
		return err
	})
	return cmp.Or(
		output.Write(path, func(w io.Writer) error { return events.WriteJSON(w, all, changes) }),
		output.Write(strings.TrimSuffix(path, "json")+"csv", func(w io.Writer) error { return events.WriteCSV(w, all) }),
	)
}

func saveSnapshot(path string, frame *subtract.BGR) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return output.WriteFile(path, report.Snapshot(frame.Pix, frame.Bounds().Size()))
}
