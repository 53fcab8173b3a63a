package output

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ErrBusy says that a folder is locked.
var ErrBusy = errors.New("another process is writing results there")

// Lock makes dir if need be, and keeps others from locking it until unlock is
// called or this process dies. It locks a file, since NFS cannot lock a folder.
func Lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, ".lock")
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err != nil {
			return nil, fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
		}
		if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
			file.Close()
			if errors.Is(err, syscall.EWOULDBLOCK) {
				return nil, fmt.Errorf("%s: %w", dir, ErrBusy)
			}
			return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
		}
		// The last holder may have removed the file since it was opened.
		held, _ := file.Stat()
		if named, _ := os.Stat(path); os.SameFile(held, named) {
			return func() {
				_ = os.Remove(path) // one that stays does no harm
				file.Close()
			}, nil
		}
		file.Close()
	}
}

// AwaitLock is Lock, but gives ErrBusy only when ctx ends.
func AwaitLock(ctx context.Context, dir string) (unlock func(), err error) {
	for ticks := time.Tick(100 * time.Millisecond); ; {
		if unlock, err = Lock(dir); !errors.Is(err, ErrBusy) {
			return unlock, err
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil, err
		}
	}
}
