package cli

import (
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// silenceLibraries discards what C code prints on stderr. OpenCV, libjpeg and
// libpng have no switch for it, and we report their failures in our own words.
// os.Stderr, and the report of a crash, still go where stderr went.
func silenceLibraries() error {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	kept, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	// The old value lives on in urfave/cli's ErrWriter, so descriptor 2 stays open.
	os.Stderr = os.NewFile(uintptr(kept), os.Stderr.Name())
	if err := debug.SetCrashOutput(os.Stderr, debug.CrashOptions{}); err != nil {
		return err
	}
	return unix.Dup2(int(null.Fd()), unix.Stderr)
}
