package output

import (
	"os"

	"golang.org/x/sys/unix"
)

func syncFileSystem(folder *os.File) error { return unix.Syncfs(int(folder.Fd())) }
