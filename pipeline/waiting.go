package pipeline

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// whileWaiting returns what a resumed run does about an outage before it has
// begun: it says so in run.json, and looks after the folders of earlier runs.
func whileWaiting(input string, o Options, warn func(string)) func(frames.Outage) error {
	finishKilled := sync.OnceFunc(func() { finishKilledFolders(o, warn) })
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
		finishKilled()
		return output.WriteJSON(filepath.Join(o.Dir, summaryName), Summary{
			FormatVersion: FormatVersion, Input: Input{Path: frames.Redact(input)},
			Settings: Settings{Name: o.Name, Save: o.Save, RollEvery: textOf(cmp.Or(o.RollEvery, DefaultRollEvery)), Keep: textOf(o.Keep)},
			Damaged:  1, Warnings: []string{"waiting for the source: " + outage.Cause},
			Stream: &StreamSummary{Live: true, Outages: []frames.Outage{outage}},
		})
	}
}
