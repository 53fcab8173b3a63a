package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/sealed"
)

var modelFormat = sealed.Format{Kind: "model", Version: 1}

// A modelHeader tells someone who looks at the file what it was learned from.
type modelHeader struct {
	Input  string `json:"input"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

func (r *run) loadModel() error {
	if r.options.Model == "" {
		return nil
	}
	return modelFormat.Load(r.options.Model, new(modelHeader), r.separator.Adopt)
}

func (r *run) saveModel() error {
	if r.options.SaveModel == "" {
		return nil
	}
	input := r.summary.Input
	return modelFormat.Save(r.options.SaveModel, modelHeader{input.Path, input.Width, input.Height}, r.separator.Save)
}

// checkModelFile refuses now what saveModel could not or must not do hours later.
func (r *run) checkModelFile() error {
	o := r.options
	if o.SaveModel == "" {
		return nil
	}
	there, err := os.Stat(o.SaveModel)
	if errors.Is(err, fs.ErrNotExist) {
		if folder := filepath.Dir(o.SaveModel); folder != filepath.Clean(o.Dir) && !isFolder(folder) {
			return fmt.Errorf("cannot write %s: its folder does not exist", o.SaveModel)
		}
		return nil
	}
	if err := modelFormat.Load(o.SaveModel, new(modelHeader), func(io.Reader) error { return nil }); err != nil {
		return fmt.Errorf("save-model would replace %w", err)
	}
	if start, _ := os.Stat(o.Model); !os.SameFile(start, there) && !o.Overwrite && !o.Resume {
		return fmt.Errorf("%s exists; choose another name, or add --overwrite", o.SaveModel)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
