package pipeline

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
)

// finishKilledFolders writes out the files of the dated folders that killed runs
// left, as far as their checkpoints go. It needs no camera. A failure is only a
// warning, since the camera must be watched all the same.
func finishKilledFolders(options Options, warn func(string)) {
	for _, name := range datedFoldersOf(options).having(checkpointName, func(fs.FileInfo) bool { return true }) {
		folder := options
		folder.Dir = filepath.Join(options.Dir, name)
		if err := finishKilled(folder); err != nil {
			warn(fmt.Sprintf("%s is left unfinished: %v", folder.Dir, err))
		}
	}
}

// A pastSource describes frames that can no longer be read.
type pastSource struct {
	frames.Source
	info frames.Info
}

func (s pastSource) Info() frames.Info { return s.info }

func finishKilled(options Options) error {
	r := &run{options: options, isStream: true, cutShort: true}
	var saved checkpoint
	if err := checkpointFormat.Load(r.checkpointPath(), &saved, func(io.Reader) error { return nil }); err != nil {
		return err
	}
	input := saved.Summary.Input
	r.source = pastSource{info: cmp.Or(saved.Info, frames.Info{Width: input.Width, Height: input.Height, FPS: input.FPS})}
	r.summary, r.saved = saved.Summary, saved.Sinks
	r.options.Save, r.options.OnEvent = saved.Summary.Settings.Save, nil
	sinks, err := r.openSinks()
	if err = cmp.Or(err, finishAll(sinks), output.Flush(options.Dir)); err != nil {
		return err
	}
	r.summary.Error = "the run was killed before it finished this folder"
	if err := output.WriteJSON(filepath.Join(options.Dir, summaryName), r.summary); err != nil {
		return err
	}
	return r.removeCheckpoint()
}
