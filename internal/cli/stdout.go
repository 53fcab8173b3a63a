package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline"
)

// toStdout is the -o that sends the masks down a pipe.
const toStdout = "-"

func runToStdout(c *cli.Context, inputs []string, options pipeline.Options) error {
	if save := pipeline.Output(c.String("save")); c.IsSet("save") && save != pipeline.Masks && save != pipeline.MaskVideo {
		return usagef("-o - writes only the masks; --save %s needs a folder", save)
	}
	if options.Resume || options.RollEvery != 0 || options.Keep != 0 {
		return usagef("-o - keeps no results, so --resume, --roll-every and --keep need a folder")
	}
	if term.IsTerminal(int(os.Stdout.Fd())) {
		return usagef("-o - writes video: pipe it to a program, or redirect it to a .y4m file")
	}
	name := frames.Redact(inputs[0])
	options.Dir, options.Save, options.Sinks = "", nil, []pipeline.Sink{pipeline.MaskStream(pipeWriter{c.Context})}
	options.OnWarning = func(message string) { warn(name + ": " + message) }
	if err := options.ValidateFor(inputs); err != nil {
		return usagef("%w", err)
	}
	signal.Ignore(syscall.SIGPIPE) // a reader that goes away is then an error with a message
	warnOfDisorder(inputs)
	summary, err := pipeline.RunJoined(c.Context, inputs, options)
	if err != nil {
		return err
	}
	reportChanges(summary, warn)
	if summary.Stream != nil {
		return streamLosses(name, summary)
	}
	return reportDamage(summary)
}

// A pipeWriter waits for stdout's reader for as long as that takes, as a paused
// player needs, but not once the program is to end.
type pipeWriter struct{ ctx context.Context }

func (w pipeWriter) Write(data []byte) (int, error) {
	if err := writeOrAbandon(w.ctx, nil, func() error { _, err := os.Stdout.Write(data); return err }); err != nil {
		return 0, err
	}
	return len(data), nil
}
