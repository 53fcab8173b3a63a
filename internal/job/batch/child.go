package batch

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// ChildCommand is the command of this program that must call ServeParent.
const ChildCommand = "batch-child"

const (
	// childLife is how long a child takes new jobs. It makes loading OpenCV a
	// small cost, and bounds what a leak or an idle child can hold.
	childLife = time.Minute
	// stopWait is how long a child has to save its checkpoint.
	stopWait = 30 * time.Second
	// keptStderr is ample for a run's messages, and for the head of a crash report.
	keptStderr = 16 << 10
	// Every message starts with messagePrefix, so none can pass for readyLine.
	messagePrefix, readyLine = "bgsplit: ", "ready\n"
)

// ServeParent runs the command line of each job on stdin. It ends at the first
// error, so no recording meets a decoder that a damaged one has been through.
func ServeParent(ctx context.Context, run func(args []string) error) error {
	for jobs := json.NewDecoder(os.Stdin); ; fmt.Fprint(os.Stderr, readyLine) {
		var job Job
		if dismissed := jobs.Decode(&job) != nil || ctx.Err() != nil; dismissed {
			return nil
		}
		if err := os.Chdir(filepath.Dir(string(job.Dir))); err != nil {
			return err
		}
		if err := run(job.arguments()); err != nil {
			return err
		}
	}
}

// A child is this program in another process, doing one job at a time.
type child struct {
	jobs     io.WriteCloser
	messages *os.File
	stop     func()
	ended    chan error
}

func startChild() (*child, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	messages, stderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	process := exec.CommandContext(ctx, program, ChildCommand)
	process.Args[0], process.Stderr, process.SysProcAttr = "bgsplit", stderr, childAttributes()
	process.Cancel, process.WaitDelay = func() error { return process.Process.Signal(syscall.SIGTERM) }, stopWait
	c := &child{messages: messages, stop: stop, ended: make(chan error, 1)}
	if c.jobs, err = process.StdinPipe(); err != nil {
		return nil, errors.Join(err, messages.Close(), stderr.Close())
	}
	time.AfterFunc(childLife, func() { _ = c.jobs.Close() })
	go func() {
		// To the kernel the parent is this thread, so it must outlive the child.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer stderr.Close()
		c.ended <- process.Run()
	}()
	return c, nil
}

// do has the child do a job, and stops it when ctx ends. A child that is not
// ready for another has been dismissed.
func (c *child) do(ctx context.Context, job Job) (end exit, ready bool) {
	keep := context.AfterFunc(ctx, c.stop)
	_ = json.NewEncoder(c.jobs).Encode(job) // if the child is gone, its exit says why
	stderr, finished := c.listen()
	if keep() && finished {
		return exit{finished: true}, true
	}
	if err := c.dismiss(); !finished {
		return interpret(cmp.Or(err, errors.New("it was stopped")), stderr), false
	}
	return exit{finished: true}, false
}

// listen reads the child's messages until it is ready, or gone.
func (c *child) listen() (stderr string, ready bool) {
	for lines := bufio.NewReader(c.messages); ; {
		line, err := lines.ReadString('\n')
		if len(stderr) < keptStderr {
			stderr += line
		}
		if err != nil || line == readyLine {
			return stderr, err == nil
		}
	}
}

// dismiss waits for the child to end, and returns how it did.
func (c *child) dismiss() error {
	_, _ = c.jobs.Close(), c.messages.Close()
	return <-c.ended
}

// An exit is how a child's work on a job ended.
type exit struct {
	// finished says that the result is complete, though the input may be damaged.
	finished bool
	crashed  bool
	message  string
}

func interpret(err error, stderr string) exit {
	const statusPartial = 3
	status, exited := errors.AsType[*exec.ExitError](err)
	if exited && status.ExitCode() == statusPartial {
		return exit{finished: true}
	}
	var ours, foreign string
	for line := range strings.Lines(stderr) {
		if message, ok := strings.CutPrefix(line, messagePrefix); ok {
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
