package output

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// ErrBusy says that a folder is locked.
var ErrBusy = errors.New("another process is writing results there")

// tokenPrefix starts the name of the empty file that says who took the lock last.
const tokenPrefix = ".lock-"

// A Lease is a folder's lock, with a fencing token. A file server takes the lock
// from a machine that it cannot reach, without a word to the process that held
// it. So each holder removes the tokens of those before, and checks its own.
type Lease struct {
	lock  *os.File
	token string
}

// Acquire makes dir if need be, and keeps others from locking it until Release
// is called or this process dies.
func Acquire(dir string) (*Lease, error) {
	lock, err := lockFile(dir)
	if err != nil {
		return nil, err
	}
	l := &Lease{lock, filepath.Join(dir, tokenPrefix+rand.Text())}
	for _, earlier := range find(dir, tokenPrefix+"*") {
		err = errors.Join(err, os.RemoveAll(earlier))
	}
	if err == nil {
		err = os.WriteFile(l.token, nil, 0o666)
	}
	if err != nil {
		lock.Close()
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return l, nil
}

// Check fails, with ErrBusy, once another process has taken the lock. A nil Lease has none to lose.
func (l *Lease) Check() error {
	if l == nil {
		return nil
	}
	// Truncating asks the server and not a cache, and shows cleaners that the file is in use.
	token, err := os.OpenFile(l.token, os.O_WRONLY|os.O_TRUNC, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESTALE) {
		return fmt.Errorf("%s: the lock is lost, so perhaps %w", filepath.Dir(l.token), ErrBusy)
	} else if err != nil {
		return err
	}
	return token.Close()
}

// Release unlocks the folder.
func (l *Lease) Release() {
	if os.Remove(l.token) == nil { // or else the lock's file is another's by now
		_ = os.Remove(l.lock.Name()) // one that stays does no harm
	}
	l.lock.Close()
}

// Lock is Acquire for work so brief that it needs no Check.
func Lock(dir string) (unlock func(), err error) {
	lease, err := Acquire(dir)
	if err != nil {
		return nil, err
	}
	return lease.Release, nil
}

// lockFile locks a file in dir, since NFS cannot lock a folder.
func lockFile(dir string) (*os.File, error) {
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
			return file, nil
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
