package pipeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/internal/store/state"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

func (o Options) loadModel(s *subtract.Subtractor) error {
	if o.Model == "" {
		return nil
	}
	file, err := os.Open(o.Model)
	if err != nil {
		return fmt.Errorf("%s: %w", o.Model, errors.Unwrap(err))
	}
	defer file.Close()
	if err := s.Load(file); err != nil {
		return fmt.Errorf("%s: %w", o.Model, err)
	}
	s.Rewind()
	return nil
}

func (o Options) saveModel(s *subtract.Subtractor) error {
	if o.SaveModel == "" {
		return nil
	}
	return output.Save(o.SaveModel, s.Save)
}

// checkModelFile refuses now what saveModel could not or must not do hours later.
func (o Options) checkModelFile() error {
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
	if err := state.Model.Load(o.SaveModel, new(any), func(io.Reader) error { return nil }); err != nil {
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
