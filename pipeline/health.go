package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// While frames are analysed, the date of Dir's run.json is renewed every
// heartbeatEvery. The margin to heartbeatLost covers closing a folder on a slow disk.
const heartbeatEvery, heartbeatLost = 10 * time.Second, time.Minute

// A heartbeat shows other processes that a stream's frames are being analysed.
type heartbeat struct {
	dir  string
	last time.Time
}

func (h *heartbeat) beat() {
	if now := time.Now(); now.Sub(h.last) >= heartbeatEvery {
		h.last = now
		_ = os.Chtimes(filepath.Join(h.dir, summaryName), now, now) // CheckHealth tells of a failure
	}
}

// noteObscured tells CheckHealth of the start or the end of a change, if it hides the scene.
func (r *run) noteObscured(kind subtract.Change, ended bool) error {
	if kind != subtract.Covered && kind != subtract.Blinded && kind != subtract.SignalLost {
		return nil
	}
	stream := r.summary.Stream
	if ended {
		stream.Obscured = slices.DeleteFunc(stream.Obscured, func(open subtract.Change) bool { return open == kind })
	} else {
		stream.Obscured = append(stream.Obscured, kind)
	}
	return r.saveSummary()
}

// CheckHealth returns nil if a run is analysing a stream into dated folders in dir
// and can see the scene, and else says what is wrong. It can be called from any process.
func CheckHealth(dir string) error {
	s, err := ReadSummary(dir)
	if err != nil {
		return err
	}
	if !s.rolled() {
		return fmt.Errorf("%s has no stream's dated folders", dir)
	}
	name := cmp.Or(s.Settings.Name, s.Input.Path)
	if s.Complete || s.Error != "" {
		return fmt.Errorf("%s is not being watched: %s", name, cmp.Or(s.Error, "the run has ended"))
	}
	if at := slices.IndexFunc(s.Stream.Outages, isOngoing); at >= 0 {
		o := s.Stream.Outages[at]
		return fmt.Errorf("%s has given no video since %s: %s", name, o.Start.Format(time.DateTime), o.Cause)
	}
	info, err := os.Stat(filepath.Join(dir, summaryName))
	if err == nil && time.Since(info.ModTime()) > heartbeatLost {
		return fmt.Errorf("%s is not being watched: no frame has been analysed since %s", name, info.ModTime().Format(time.DateTime))
	}
	if len(s.Stream.Obscured) > 0 {
		return fmt.Errorf("%s does not show its scene: %s", name, events.InWords(s.Stream.Obscured[0]))
	}
	return err
}
