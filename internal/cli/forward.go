package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/internal/job/batch"
	"github.com/bgsplit/bgsplit/pipeline"
)

// batchRunFlags are run's flags, so that one added there works in batch too.
func batchRunFlags() []cli.Flag {
	flags := recordingFlags()
	for _, flag := range flags {
		if save, ok := flag.(*cli.StringFlag); ok && save.Name == "save" {
			save.Value = joinOutputs([]pipeline.Output{pipeline.Stills, pipeline.Events, pipeline.Report})
		} else if resume, ok := flag.(*cli.BoolFlag); ok && resume.Name == "resume" {
			resume.Usage = "with --overwrite, replace only the results whose input or flags have changed"
		}
	}
	return flags
}

// forwardable names the flags of run that batch hands on, and does not act on itself.
func forwardable() (names []string) {
	for _, flag := range recordingFlags() {
		if name := flag.Names()[0]; !slices.Contains([]string{"output", "overwrite", "resume", "join", "config"}, name) {
			names = append(names, name)
		}
	}
	return names
}

// forwardedFlags are the flags for each recording's run.
func forwardedFlags(c *cli.Context) (flags []batch.Flag) {
	names := forwardable()
	for _, flag := range c.Command.Flags {
		name := flag.Names()[0]
		if !slices.Contains(names, name) || !c.IsSet(name) && name != "save" {
			continue
		}
		values := []string{fmt.Sprint(c.Value(name))}
		if _, ok := flag.(*cli.StringSliceFlag); ok {
			values = c.StringSlice(name)
		}
		for _, value := range values {
			flags = append(flags, batch.Flag{Name: name, Value: anchored(flag, value)})
		}
	}
	return flags
}

// anchored makes a file's name absolute, as the run starts in another folder.
// Some flags take either a file or a text; there it is a file if it exists.
func anchored(flag cli.Flag, value string) batch.Path {
	isFile := false
	switch flag := flag.(type) {
	case *cli.StringFlag:
		isFile = flag.TakesFile && value != ""
	case *cli.StringSliceFlag:
		_, err := os.Stat(value)
		isFile = flag.TakesFile && err == nil
	}
	if isFile {
		return batch.Resolve(value)
	}
	return batch.Path(value)
}
