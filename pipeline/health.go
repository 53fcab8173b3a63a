package pipeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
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

// CheckHealth returns nil if a run is analysing a stream into dated folders in
// dir, and else says why none is. It can be called from any process.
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
	return err
}
