package pipeline

import (
	"image"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/report"
)

// SnapshotPath returns the path of an event's snapshot in its result folder.
// With Snapshots saved, the file is there before OnEvent is told of the event.
func SnapshotPath(event Event) string { return numberedPath(snapshotNames, event.Number) }

// saveSnapshot writes the frame at which an event began to count.
func saveSnapshot(dir string, event Event, frame *frames.Frame) error {
	path := filepath.Join(dir, SnapshotPath(event))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return output.WriteFile(path, report.Snapshot(frame.Pix, image.Pt(frame.Width, frame.Height)))
}
