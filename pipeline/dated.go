package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/bgsplit/bgsplit/internal/sink"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// folderLayout has the zone's offset, or an hour would come twice in autumn.
const folderLayout = "2006-01-02T150405Z0700"

// datedFolders are the result folders that a stream writes into dir.
type datedFolders struct {
	dir      string
	keep     time.Duration
	patterns []string // of the files that each can have
}

func datedFoldersOf(o Options) datedFolders {
	// run.json is removed last: a folder without it is no longer recognised as ours.
	return datedFolders{o.Dir, o.Keep, append(slices.DeleteFunc(o.patterns(), isSummary), summaryName)}
}

// create takes the next second's name if one is in use.
func (d datedFolders) create(at time.Time) (name string, err error) {
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); at = at.Add(time.Second) {
		name = at.Format(folderLayout)
		err = os.Mkdir(filepath.Join(d.dir, name), 0o777)
	}
	return name, err
}

// having names the folders with a given file that passes a test. A link, or a
// folder that has been renamed or copied, is somebody else's and is left out.
func (d datedFolders) having(file string, test func(fs.FileInfo) bool) (names []string) {
	entries, _ := os.ReadDir(d.dir) // writing there will tell what is wrong
	for _, entry := range entries {
		name := entry.Name()
		if _, err := time.Parse(folderLayout, name); err != nil || !entry.IsDir() {
			continue
		}
		if info, err := os.Stat(filepath.Join(d.dir, name, file)); err != nil || !test(info) {
			continue
		}
		if s, err := ReadSummary(filepath.Join(d.dir, name)); err == nil && s.Stream != nil && s.Stream.Folder == name {
			names = append(names, name)
		}
	}
	return names
}

// expire removes the results that were last written longer ago than keep. The
// dates in names and summaries do not count: they are the stream's, and a piped
// recording's can be anything. No folder may be open.
func (d datedFolders) expire() error {
	if d.keep == 0 {
		return nil
	}
	for _, name := range d.having(summaryName, func(info fs.FileInfo) bool { return time.Since(info.ModTime()) >= d.keep }) {
		if err := d.remove(filepath.Join(d.dir, name)); err != nil {
			return fmt.Errorf("cannot remove old results: %w", err)
		}
	}
	return nil
}

// remove deletes a folder's results. Other files stay, and so does their folder.
func (d datedFolders) remove(folder string) error {
	if err := sink.DiscardJournals(folder); err != nil {
		return err
	}
	if err := output.Remove(folder, d.patterns); err != nil {
		return err
	}
	// Subfolders that never had a file are still there. The last pattern's folder is this one.
	for _, pattern := range d.patterns {
		_ = syscall.Rmdir(filepath.Join(folder, filepath.Dir(pattern))) // it fails unless the folder is empty
	}
	return nil
}
