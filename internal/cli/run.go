package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline"
)

// shownWarnings keeps a badly damaged file from flooding the terminal.
const shownWarnings = 5

func runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "turn a video, an image folder or a stream into masks and backgrounds",
		UsageText: "bgsplit run INPUT -o DIR [options]\nbgsplit run FILE... --join -o DIR [options]\nbgsplit run INPUT -o - [options] | ffmpeg -i - ...",
		Description: "A stream is - for a piped video, an rtsp:// or http:// address, or a camera (camera:0).\n" +
			"Its events and changes to the view are printed as JSON Lines when they happen.\n" +
			"Its masks are saved only if --save names them.\n" +
			"With -o - nothing is saved, and the masks go to stdout as grey YUV4MPEG2 video.",
		Flags:  slices.Concat(recordingFlags(), streamFlags()),
		Before: applyConfig,
		Action: run,
	}
}

// recordingFlags are those of run that apply to files.
func recordingFlags() []cli.Flag {
	return slices.Concat(outputFlags(), []cli.Flag{&cli.StringFlag{
		Name:  "save",
		Usage: "what to write, as a `LIST` from " + joinOutputs(pipeline.Outputs()),
		Value: joinOutputs(pipeline.DefaultOutputs()),
	}}, jobFlags(), spanFlags(), modelFlags(), videoFlags(), eventFlags(), solverFlags())
}

func joinOutputs(outputs []pipeline.Output) string {
	names := make([]string, len(outputs))
	for i, output := range outputs {
		names[i] = string(output)
	}
	return strings.Join(names, ",")
}

func run(c *cli.Context) error {
	inputs, err := runInputs(c)
	if err != nil {
		return err
	}
	options, err := runOptions(c)
	if err != nil {
		return err
	}
	if options.StreamOptions, err = streamOptions(c); err != nil {
		return err
	}
	options.Name = c.String("name")
	if options.Dir == toStdout {
		return runToStdout(c, inputs, options)
	}
	if err := options.ValidateFor(inputs); err != nil {
		return usagef("%w", err)
	}
	// The heap is large pictures without pointers, so collecting often costs little.
	debug.SetGCPercent(20)
	if frames.IsStream(inputs[0]) {
		return runStream(c, inputs[0], options)
	}
	warnOfDisorder(inputs)
	var clearProgress func()
	options.Progress, clearProgress = newProgress("")
	summary, err := pipeline.RunJoined(c.Context, inputs, options)
	clearProgress()
	if summary != nil && errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted; %s holds %s, and --resume goes on from there", options.Dir, frameCount(summary.Frames))
	} else if err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, outcome(summary, options.Dir))
	reportChanges(summary, warn)
	return reportDamage(summary)
}

func runOptions(c *cli.Context) (pipeline.Options, error) {
	options, err := pipelineOptions(c)
	if err != nil {
		return options, err
	}
	if options.EventOptions, err = eventOptions(c); err != nil {
		return options, err
	}
	for name := range strings.SplitSeq(c.String("save"), ",") {
		options.Save = append(options.Save, pipeline.Output(strings.TrimSpace(name)))
	}
	if err := options.Validate(); err != nil {
		return options, usagef("%w", err)
	}
	return options, nil
}

func runInputs(c *cli.Context) ([]string, error) {
	if c.IsSet("input") && c.NArg() == 0 {
		return []string{c.String("input")}, nil
	}
	if c.Bool("join") && c.NArg() > 0 {
		return c.Args().Slice(), nil
	}
	if c.NArg() > 1 {
		return nil, usagef("%d inputs are given; add --join if they are one recording, or use bgsplit batch", c.NArg())
	}
	return arguments(c, "INPUT")
}

func outcome(s *pipeline.Summary, dir string) string {
	done := fmt.Sprintf("%s of %dx%d", frameCount(s.Frames), s.Input.Width, s.Input.Height)
	if s.Kept > 0 && s.Kept == s.Frames {
		return fmt.Sprintf("%s were done already; results in %s", done, dir)
	}
	done += fmt.Sprintf(" in %.1f s (%.0f frames/s)", s.Seconds.Total, float64(s.Frames)/s.Seconds.Total)
	if s.Kept > 0 {
		done += fmt.Sprintf(", resumed after %d", s.Kept)
	}
	return done + "; results in " + dir
}

func frameCount(n int) string {
	if n == 1 {
		return "1 frame"
	}
	return fmt.Sprint(n, " frames")
}

// reportChanges keeps a covered camera from passing for a quiet scene.
func reportChanges(summary *pipeline.Summary, warn func(string)) {
	if len(summary.Changes) > 0 {
		warn(fmt.Sprintf("%s: the view changed: %v", summary.Input.Path, summary.Changes))
	}
}

func reportDamage(summary *pipeline.Summary) error {
	if summary.Damaged == 0 {
		return nil
	}
	shown := summary.Warnings[:min(shownWarnings, len(summary.Warnings))]
	for _, warning := range shown {
		warn(summary.Input.Path + ": " + warning)
	}
	if more := summary.Damaged - len(shown); more > 0 {
		return partialf("%s: %d more places could not be read; see run.json", summary.Input.Path, more)
	}
	return partialf("%s: part of the input could not be read", summary.Input.Path)
}
