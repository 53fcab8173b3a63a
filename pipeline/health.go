package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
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

// waitingStatus returns what a resumed run does about an outage before it has
// begun: it says so in run.json, and lets old folders expire.
func waitingStatus(input string, o Options) func(frames.Outage) error {
	return func(outage frames.Outage) error {
		if !o.Resume {
			return nil // the folder is yet to be accepted
		}
		unlock, err := output.Lock(o.Dir)
		if err != nil {
			return err
		}
		defer unlock()
		if stored, err := ReadSummary(o.Dir); !errors.Is(err, fs.ErrNotExist) && (err != nil || !stored.rolled()) {
			if o.Overwrite {
				return nil // they stay until there is something to replace them with
			}
			return errOtherResults(o.Dir)
		}
		if err := datedFoldersOf(o).expire(); err != nil {
			return err
		}
		return output.WriteJSON(filepath.Join(o.Dir, summaryName), Summary{
			FormatVersion: FormatVersion, Input: Input{Path: frames.Redact(input)},
			Settings: Settings{Name: o.Name, Save: o.Save, RollEvery: textOf(cmp.Or(o.RollEvery, DefaultRollEvery)), Keep: textOf(o.Keep)},
			Damaged:  1, Warnings: []string{"waiting for the source: " + outage.Cause},
			Stream: &StreamSummary{Live: true, Outages: []frames.Outage{outage}},
		})
	}
}
