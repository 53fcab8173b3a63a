package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/internal/job/batch"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

func batchCommand() *cli.Command {
	return &cli.Command{
		Name:      "batch",
		Usage:     "run many recordings, with a result folder for each",
		UsageText: "bgsplit batch INPUT... -o DIR [options]",
		Description: "An INPUT is a file, a folder to search, or a quoted glob.\n" +
			"Run again, it skips what is done and resumes the rest.",
		Flags:  slices.Concat(batchRunFlags(), []cli.Flag{jobsFlag()}, temporalFlags()),
		Before: applyConfig,
		Action: runBatch,
	}
}

func batchChildCommand() *cli.Command {
	return &cli.Command{Name: batch.ChildCommand, Hidden: true, Action: func(c *cli.Context) error {
		return batch.ServeParent(c.Context, func(args []string) error {
			return newApp().RunContext(c.Context, append([]string{c.App.Name}, args...))
		})
	}}
}

// jobsFlag defaults to a few cores for each recording: one alone would leave
// them idle while it starts, and one for each core would need too much memory.
func jobsFlag() cli.Flag {
	return &cli.IntFlag{
		Name: "jobs", Aliases: []string{"j"}, Usage: "work on `N` recordings at once", Action: positive[int]("jobs"),
		Value: max(2, runtime.GOMAXPROCS(0)/4), DefaultText: "one for every four cores, at least 2",
	}
}

func runBatch(c *cli.Context) error {
	b, err := describeBatch(c)
	if err != nil {
		return err
	}
	local := batch.NewLocal(c.Int("jobs"))
	defer local.Close()
	var route batch.Route = local
	if c.IsSet("temporal") {
		workers, err := dial(c, slog.New(slog.DiscardHandler))
		if err != nil {
			return err
		}
		defer workers.Close()
		if route = workers; workers.Idle(c.Context) {
			warn("no worker serves the task queue " + c.String("task-queue") + " yet; the recordings will wait for one")
		}
	}
	jobs, err := b.Plan()
	if err != nil {
		return err
	}
	outcomes, err := batch.Run(c.Context, jobs, route, func(ended int, job batch.Job, outcome batch.Outcome) {
		if !outcome.Skipped {
			warn(fmt.Sprintf("[%d/%d] %s: %s", ended, len(jobs), job.Name(), outcome))
		}
	})
	tally := printSummary(c.App.Writer, jobs, outcomes)
	if err := b.Record(jobs, outcomes); err != nil {
		return err
	}
	fmt.Fprintln(c.App.Writer, "The index is", output.OneLine(b.Index()))
	return cmp.Or(batchInterruption(c, err), batchOutcome(tally))
}

func describeBatch(c *cli.Context) (b batch.Batch, err error) {
	switch {
	case c.NArg() == 0:
		return b, usagef("INPUT is missing; see %s --help", c.Command.HelpName)
	case c.IsSet("temporal") && c.IsSet("jobs"):
		return b, usagef("with --temporal, give --jobs to each worker")
	case c.IsSet("task-queue") && !c.IsSet("temporal"):
		return b, usagef("--task-queue needs --temporal")
	case c.IsSet("save-model") && !c.Bool("join"):
		return b, usagef("--save-model needs --join, or every recording would write the same file")
	case slices.ContainsFunc(c.Args().Slice(), func(input string) bool { return input == "-" || strings.Contains(input, "://") }):
		return b, usagef("a batch takes files and folders; give a stream to bgsplit run")
	}
	options, err := runOptions(c)
	if err != nil {
		return b, err
	}
	found, err := batch.Find(c.Args().Slice(), options.Dir)
	if err != nil {
		return b, err
	}
	notePassedOver(found)
	b = batch.Batch{
		Dir: options.Dir, Inputs: found.Inputs, Flags: forwardedFlags(c),
		Join: c.Bool("join"), Overwrite: options.Overwrite, Resume: options.Resume,
	}
	if b.Join {
		b.SortByTime(startTime)
		warnOfDisorder(b.Paths())
	} else if c.IsSet("clock-start") && len(b.Inputs) > 1 {
		return b, usagef("--clock-start would give all %d recordings the same time; leave it out to use their own, or add --join", len(b.Inputs))
	}
	return b, nil
}

// notePassedOver keeps recordings from being missed in silence.
func notePassedOver(found *batch.Found) {
	if n := len(found.Results); n > 0 {
		warn(fmt.Sprintf("passing over folders of results (%d, such as %s)", n, found.Results[0]))
	}
	counts := found.PassedOver
	var kinds []string
	for _, extension := range slices.Sorted(maps.Keys(counts)) {
		kinds = append(kinds, fmt.Sprint(counts[extension], " ", cmp.Or(extension, "without extension")))
	}
	if len(kinds) > 0 {
		warn("passing over files not named as video (" + strings.Join(kinds, ", ") + "); a glob would take them")
	}
}

func printSummary(w io.Writer, jobs []batch.Job, outcomes []batch.Outcome) batch.Tally {
	for i, outcome := range outcomes {
		if outcome.Status != batch.Done && outcome.Status != batch.Waiting {
			fmt.Fprintln(w, output.OneLine(fmt.Sprintf("%s: %s", jobs[i].Inputs[0], outcome)))
		}
	}
	tally := batch.Sum(outcomes)
	fmt.Fprintln(w, tally)
	if tally.Skipped > 0 {
		fmt.Fprintln(w, tally.Skipped, "had been finished before")
	}
	return tally
}

func batchInterruption(c *cli.Context, err error) error {
	switch {
	case !errors.Is(err, context.Canceled):
		return err
	case c.IsSet("temporal"):
		return errors.New("interrupted; the workers go on with what was submitted; to watch again, repeat the command, without any --overwrite")
	case c.Bool("overwrite") && !c.Bool("resume"):
		return errors.New("interrupted; the recordings that were not reached keep their earlier results")
	}
	return errors.New("interrupted; the same command goes on from here")
}

func batchOutcome(t batch.Tally) error {
	done, unreadable := t.ByStatus[batch.Done], t.ByStatus[batch.Unreadable]
	switch {
	case t.ByStatus[batch.Failed] > 0 || unreadable == t.Recordings:
		return fmt.Errorf("%d of %d recordings failed", t.ByStatus[batch.Failed]+unreadable, t.Recordings)
	case done < t.Recordings:
		return partialf("%d of %d recordings could not be read, in whole or in part", t.Recordings-done, t.Recordings)
	}
	return nil
}
