package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline"
)

// streamFlags are the flags that streamOptions reads, and --input.
func streamFlags() []cli.Flag {
	const category = "Streams"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "input", Usage: "the `INPUT`; in a --config file, it keeps a password off the command line"},
		&cli.StringFlag{Category: category, Name: "roll-every", Usage: "start a new dated folder in DIR every `TIME` (10m, 1d)", DefaultText: "1h if live"},
		&cli.StringFlag{Category: category, Name: "keep", Usage: "delete dated folders' results after `TIME` (12h, 30d)", DefaultText: "never"},
		&cli.StringFlag{Category: category, Name: "give-up-after", Usage: "end when a live source has been lost for `TIME`", DefaultText: "never"},
	}
}

func streamOptions(c *cli.Context) (options pipeline.StreamOptions, err error) {
	duration := func(name string) time.Duration {
		text := c.String(name)
		d, _ := time.ParseDuration(text)
		if count, inDays := strings.CutSuffix(text, "d"); inDays {
			if days, problem := strconv.ParseUint(count, 10, 16); problem == nil {
				d = time.Duration(days) * 24 * time.Hour
			}
		}
		if c.IsSet(name) && d <= 0 {
			err = cmp.Or(err, usagef("%s is %q: it must be a duration above 0, such as 90s, 12h or 30d", name, text))
		}
		return d
	}
	options = pipeline.StreamOptions{RollEvery: duration("roll-every"), Keep: duration("keep"), GiveUpAfter: duration("give-up-after")}
	return options, err
}

// runStream keeps stdout for the events.
func runStream(c *cli.Context, input string, options pipeline.Options) error {
	if input == "-" && term.IsTerminal(int(os.Stdin.Fd())) {
		return usagef("- reads a piped video, but the standard input is a terminal")
	}
	if !c.IsSet("save") {
		options.Save = pipeline.DefaultStreamOutputs()
	}
	ctx, stop := context.WithCancelCause(c.Context)
	defer stop(nil)
	printEvents(c.App.Writer, &options, stop)
	name := frames.Redact(input)
	options.OnWarning = func(message string) { warn(name + ": " + message) }
	summary, err := pipeline.Run(ctx, input, options)
	if summary != nil && errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted; %s holds %s", options.Dir, frameCount(summary.Frames))
	} else if err != nil {
		return err
	}
	warn(outcome(summary, options.Dir))
	if lost := summary.Stream; lost.Live && summary.Damaged+lost.Dropped > 0 {
		return partialf("%s: part of the stream was missed (dropped frames: %d, reconnections: %d); see run.json", name, lost.Dropped, lost.Reconnections)
	} else if summary.Damaged > 0 {
		return partialf("%s: part of the input could not be read", name)
	}
	return nil
}

// An eventLine is one line of a stream's output.
type eventLine struct {
	FormatVersion int    `json:"format_version"`
	State         string `json:"state"`
	Folder        string `json:"folder,omitempty"`
	pipeline.Event
}

// printEvents makes a run print its events as they happen. If that fails, as
// when the reader has gone, it calls stop, so that the run can close its files.
func printEvents(w io.Writer, options *pipeline.Options, stop context.CancelCauseFunc) {
	signal.Ignore(syscall.SIGPIPE)
	line := eventLine{FormatVersion: pipeline.FormatVersion}
	options.OnFolder = func(name string) {
		line.Folder = name
		warn("writing into " + filepath.Join(options.Dir, name))
	}
	options.OnEvent = func(event pipeline.Event, ended bool) {
		if line.Event, line.State = event, "started"; ended {
			line.State = "ended"
		}
		if err := json.NewEncoder(w).Encode(line); err != nil {
			stop(fmt.Errorf("cannot print events: %w", err))
		}
	}
}
