package pipeline

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/store/output"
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
	r := &run{options: options, input: new(input)}
	if err := loadCheckpoint(r.checkpointPath(), &r.resumed, func(io.Reader) error { return nil }); err != nil {
		return err
	}
	r.summary = r.resumed.Summary
	was := r.summary.Input
	r.source = pastSource{info: cmp.Or(r.resumed.Info, frames.Info{Width: was.Width, Height: was.Height, FPS: was.FPS})}
	r.options.Save, r.options.Sinks, r.options.OnEvent, r.options.OnChange = r.summary.Settings.Save, nil, nil, nil
	f, err := r.newFlow()
	if err = cmp.Or(err, f.finish(true), output.Flush(options.Dir)); err != nil {
		return err
	}
	r.summary.Error = "the run was killed before it finished this folder"
	if err := output.WriteJSON(filepath.Join(options.Dir, summaryName), r.summary); err != nil {
		return err
	}
	return r.removeCheckpoint()
}
