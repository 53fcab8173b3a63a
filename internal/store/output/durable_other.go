//go:build !linux

package output

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Only Linux can flush one file system alone.
func syncFileSystem(folder *os.File) error { return errors.Join(unix.Sync(), folder.Sync()) }
