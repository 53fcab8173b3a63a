package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/pipeline"
)

func healthCommand() *cli.Command {
	return &cli.Command{
		Name:        "health",
		Usage:       "check that a camera is being watched",
		UsageText:   "bgsplit health DIR",
		Description: "DIR is the -o of a run on a live stream. The status is 1 if the camera is down, covered or blinded, or the run has ended or hangs.",
		Action:      health,
	}
}

func health(c *cli.Context) error {
	args, err := arguments(c, "DIR")
	if err != nil {
		return err
	}
	if err := pipeline.CheckHealth(args[0]); err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, "the stream is being watched")
	return nil
}
