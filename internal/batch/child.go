package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

const (
	// stopWait is how long a child has to save its checkpoint.
	stopWait = 30 * time.Second
	// keptStderr is ample for a run's messages, and for the head of a crash report.
	keptStderr = 16 << 10
)

// An exit is how a child ended.
type exit struct {
	// finished says that the result is complete, though the input may be damaged.
	finished bool
	crashed  bool
	message  string
}

// runChild runs this program in a process of its own, and stops it when ctx ends.
func runChild(ctx context.Context, dir string, args []string) exit {
	program, err := os.Executable()
	if err != nil {
		return exit{crashed: true, message: err.Error()}
	}
	var stderr head
	child := exec.CommandContext(ctx, program, args...)
	child.Args[0], child.Dir, child.Stderr, child.SysProcAttr = "bgsplit", dir, &stderr, childAttributes()
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(syscall.SIGTERM) }, stopWait
	// To the kernel the parent is this thread, so it must outlive the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return interpret(child.Run(), string(stderr))
}

func interpret(err error, stderr string) exit {
	const statusPartial, prefix = 3, "bgsplit: "
	status, exited := errors.AsType[*exec.ExitError](err)
	if err == nil || exited && status.ExitCode() == statusPartial {
		return exit{finished: true}
	}
	var ours, foreign string
	for line := range strings.Lines(stderr) {
		if message, ok := strings.CutPrefix(line, prefix); ok {
			ours = strings.TrimSpace(message)
		} else {
			foreign = cmp.Or(foreign, strings.TrimSpace(line))
		}
	}
	if exited && status.Exited() && ours != "" && foreign == "" {
		return exit{message: ours}
	}
	return exit{crashed: true, message: fmt.Sprintf("the process died (%s)", cmp.Or(foreign, err.Error()))}
}

// A head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), keptStderr-len(*h))]...)
	return len(p), nil
}
