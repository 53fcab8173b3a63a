package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bgsplit/bgsplit/internal/job/batch"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

// An Allowance is what a worker lets a job do, whoever sent it.
type Allowance struct {
	// Roots are the folders that may be read and written, free of links.
	Roots []batch.Path
	// Flags are the flags of bgsplit run that a job may set.
	Flags []string
}

func (a Allowance) check(job batch.Job) error {
	if err := job.Validate(); err != nil {
		return err
	}
	// The job runs in the batch's folder, so a relative name starts there.
	home := filepath.Dir(string(job.Dir))
	err := cmp.Or(a.checkPath(home), a.checkTree(string(job.Dir)))
	for _, flag := range job.Flags {
		if !slices.Contains(a.Flags, flag.Name) {
			return fmt.Errorf("--%s is not a flag that it takes", flag.Name)
		}
		path := string(flag.Value)
		if !filepath.IsAbs(path) {
			path = home + "/" + path
		}
		err = cmp.Or(err, a.checkPath(path), a.checkPath(output.Draft(path)))
	}
	for _, input := range job.Inputs {
		if err == nil {
			err = a.checkInput(string(input))
		}
	}
	return err
}

func (a Allowance) checkInput(path string) error {
	if err := a.checkTree(path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && libav.IsPlaylist(path) {
		return fmt.Errorf("%s is a playlist, which could lead outside its --root folders", path)
	}
	return nil
}

// checkPath follows links. One that leads nowhere could be written through.
func (a Allowance) checkPath(path string) error {
	resolved := string(batch.Resolve(path))
	_, danglingErr := os.Readlink(resolved)
	if danglingErr == nil || !slices.ContainsFunc(a.Roots, func(root batch.Path) bool {
		below, err := filepath.Rel(string(root), resolved)
		return err == nil && filepath.IsLocal(below)
	}) {
		return fmt.Errorf("%s is not below its --root folders", path)
	}
	return nil
}

// checkTree also checks the links within a folder, and within the folders that they lead to.
func (a Allowance) checkTree(path string) error {
	seen := map[batch.Path]bool{}
	for pending := []string{path}; len(pending) > 0; pending = pending[1:] {
		if err := a.checkPath(pending[0]); err != nil {
			return err
		}
		top := batch.Resolve(pending[0])
		if seen[top] {
			continue
		}
		seen[top] = true
		err := filepath.WalkDir(string(top), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type() == fs.ModeSymlink {
				pending = append(pending, path)
			}
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
