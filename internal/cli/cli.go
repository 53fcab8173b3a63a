// Package cli is the bgsplit command line. A command is one file, and one line
// in commands.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"
	"gocv.io/x/gocv"

	"github.com/bgsplit/bgsplit/internal/vec"
	"github.com/bgsplit/bgsplit/internal/video/cv"
)

func commands() []*cli.Command {
	return []*cli.Command{
		runCommand(),
		healthCommand(),
		batchCommand(),
		batchChildCommand(),
		workerCommand(),
		scoreCommand(),
		benchCommand(),
		decomposeCommand(),
		methodsCommand(),
		completionCommand(),
		manCommand(),
	}
}

// Main runs a command line, program name first, and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once

	cv.StopThreads()
	app := newApp()
	args, err := flagsFirst(app, args)
	err = cmp.Or(err, vec.CheckEnvironment(), silenceLibraries())
	if err == nil {
		err = app.RunContext(ctx, args)
	}
	if errors.Is(err, errStalled) { // stderr may lead to the same reader
		stop()
		_ = writeOrAbandon(ctx, nil, func() error { warn(describe(err)); return nil })
	} else if err != nil {
		warn(describe(err))
	}
	return exitStatus(err)
}

func newApp() *cli.App {
	cli.VersionPrinter = printVersion
	app := &cli.App{
		Name:           "bgsplit",
		HelpName:       "bgsplit",
		Usage:          "split video into background and foreground with robust PCA",
		Version:        version(),
		Commands:       commands(),
		Action:         noCommand,
		OnUsageError:   badFlag,
		ExitErrHandler: func(*cli.Context, error) {}, // Main reports errors
	}
	app.DisableSliceFlagSeparator = true // a polygon has commas
	for _, command := range app.Commands {
		command.OnUsageError = badFlag
		command.HideHelpCommand = true // or no input could be named "help"
	}
	return app
}

func noCommand(c *cli.Context) error {
	if c.Args().Present() {
		return usagef("unknown command %q; see bgsplit --help", c.Args().First())
	}
	if err := cli.ShowAppHelp(c); err != nil {
		return err
	}
	return usagef("no command given")
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func printVersion(c *cli.Context) {
	fmt.Fprintf(c.App.Writer, "bgsplit %s\nOpenCV %s\nvector path %s\n", c.App.Version, gocv.OpenCVVersion(), vec.Path())
}
