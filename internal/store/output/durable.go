package output

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Save is Write for a file that must still be whole after a power cut.
func Save(path string, produce func(io.Writer) error) error {
	return Publish(path, writeDraft(path, produce, (*os.File).Sync))
}

// WriteJSON is Save for a value, as indented JSON.
func WriteJSON(path string, value any) error {
	return Save(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// Flush puts all that has been written in dir on the disk. It takes one call
// for the whole file system, as one for each mask would take longer than the run.
func Flush(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := syncFileSystem(folder); err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, err)
	}
	return nil
}

// A Committer writes files that depend on those written before them, as
// checkpoints do. Each gets its name once those are on the disk, while work goes on.
type Committer struct {
	// Lease, if set, is checked before a file gets its name.
	Lease   *Lease
	pending chan error
}

// Start waits for the last file, and writes the next one's draft.
func (c *Committer) Start(path string, produce func(io.Writer) error) error {
	if err := c.Wait(); err != nil {
		return err
	}
	if err := writeDraft(path, produce, nil); err != nil {
		return Publish(path, err)
	}
	pending := make(chan error, 1)
	c.pending = pending
	go func() { pending <- c.commit(path) }()
	return nil
}

func (c *Committer) commit(path string) error {
	flushed := Flush(filepath.Dir(path)) // this is where a lost file server keeps it waiting
	if c.Lease != nil {
		if err := c.Lease.Check(); err != nil {
			return err
		}
	}
	return Publish(path, flushed)
}

// Wait returns when the last file has its name, or cannot have it.
func (c *Committer) Wait() error {
	if c.pending == nil {
		return nil
	}
	defer func() { c.pending = nil }()
	return <-c.pending
}
