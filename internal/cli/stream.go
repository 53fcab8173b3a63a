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
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline"
)

// streamFlags are the flags that streamOptions reads, with --input and --name.
func streamFlags() []cli.Flag {
	const category = "Streams"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "input", Usage: "the `INPUT`; in a --config file, it keeps a password off the command line"},
		&cli.StringFlag{Category: category, Name: "name", Usage: "the camera's `NAME`, for event lines and reports"},
		&cli.StringFlag{Category: category, Name: "tls-fingerprint", Usage: "trust the self-signed certificate with this SHA-256 `SUM`"},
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
	options.TLSFingerprint = c.String("tls-fingerprint")
	return options, err
}

// runStream keeps stdout for the events and changes.
func runStream(c *cli.Context, input string, options pipeline.Options) error {
	if input == "-" && term.IsTerminal(int(os.Stdin.Fd())) {
		return usagef("- reads a piped video, but the standard input is a terminal")
	}
	if !c.IsSet("save") {
		options.Save = pipeline.DefaultStreamOutputs()
	}
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return err
	}
	// A reader that goes away or stops reading ends the run, which closes its files.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := context.WithCancelCause(c.Context)
	defer stop(nil)
	printer, name := newPrinter(c.Context, stop), frames.Redact(input)
	printEvents(printer, c.App.Writer, dir, &options)
	options.OnWarning = func(message string) { printer.warn(name + ": " + message) }
	summary, err := pipeline.Run(ctx, input, options)
	if err == nil {
		printer.warn(outcome(summary, options.Dir))
		reportChanges(summary, printer.warn)
	}
	if unprinted := printer.close(); unprinted != nil && (err == nil || errors.Is(err, context.Canceled)) {
		return unprinted
	}
	if summary != nil && errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted; %s holds %s", options.Dir, frameCount(summary.Frames))
	} else if err != nil {
		return err
	}
	return streamLosses(name, summary)
}

// streamLosses is an error if any of a stream was missed.
func streamLosses(name string, summary *pipeline.Summary) error {
	if lost := summary.Stream; lost.Live && summary.Damaged+lost.Dropped+len(lost.Outages) > 0 {
		return partialf("%s: part of the stream was missed (dropped frames: %d, reconnections: %d); see run.json", name, lost.Dropped, lost.Reconnections)
	} else if summary.Damaged > 0 {
		return partialf("%s: part of the input could not be read", name)
	}
	return nil
}

// A lineHead begins each line of a stream's output.
type lineHead struct {
	FormatVersion int    `json:"format_version"`
	State         string `json:"state"`
	Name          string `json:"name,omitempty"`
	Folder        string `json:"folder,omitempty"`
}

type eventLine struct {
	lineHead
	pipeline.Event
	Snapshot string `json:"snapshot,omitempty"`
}

// A changeLine has states of its own and none of an event's keys, so that no reader takes it for one.
type changeLine struct {
	lineHead
	Change pipeline.Change `json:"change"`
}

// printEvents makes a run print its events and changes as they happen. The
// snapshots' paths begin with dir, so that a reader can open them from any folder.
func printEvents(p *printer, w io.Writer, dir string, options *pipeline.Options) {
	folder := ""
	options.OnFolder = func(name string) {
		folder = name
		p.warn("writing into " + filepath.Join(options.Dir, name))
	}
	head := func(prefix string, ended bool) lineHead {
		state := "started"
		if ended {
			state = "ended"
		}
		return lineHead{FormatVersion: pipeline.FormatVersion, State: prefix + state, Name: options.Name, Folder: folder}
	}
	printLine := func(line any) { p.print(func() error { return json.NewEncoder(w).Encode(line) }) }
	options.OnEvent = func(event pipeline.Event, ended bool) {
		line := eventLine{lineHead: head("", ended), Event: event}
		if slices.Contains(options.Save, pipeline.Snapshots) {
			line.Snapshot = filepath.Join(dir, folder, pipeline.SnapshotPath(event))
		}
		printLine(line)
	}
	options.OnChange = func(change pipeline.Change, ended bool) { printLine(changeLine{head("change-", ended), change}) }
}
