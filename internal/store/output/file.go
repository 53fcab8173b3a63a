// Package output writes results without harming what is already there.
package output

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// draftPrefix marks a file that is still being written. It is a prefix so that
// the extension, by which encoders choose a format, stays.
const draftPrefix = ".part-"

// Draft returns the hidden name under which path is written until Publish.
func Draft(path string) string {
	dir, name := filepath.Split(path)
	return dir + draftPrefix + name
}

// Publish gives path's draft its real name or, if writing it ended in err,
// removes it and returns that error.
func Publish(path string, err error) error {
	if err == nil {
		err = os.Rename(Draft(path), path)
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(Draft(path)) // it may never have been made
	if cause, ok := errors.AsType[syscall.Errno](err); ok {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// WriteFile writes a file that appears whole or not at all.
func WriteFile(path string, data []byte) error {
	return Publish(path, os.WriteFile(Draft(path), data, 0o666))
}

// Write is WriteFile for content that is produced piece by piece.
func Write(path string, produce func(io.Writer) error) error {
	return Publish(path, writeDraft(path, produce, nil))
}

// writeDraft calls finish, unless it is nil, before it closes the file.
func writeDraft(path string, produce func(io.Writer) error, finish func(*os.File) error) error {
	file, err := os.Create(Draft(path))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err = produce(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && finish != nil {
		err = finish(file)
	}
	return errors.Join(err, file.Close())
}
