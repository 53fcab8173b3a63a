package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/internal/bench"
	"github.com/bgsplit/bgsplit/internal/dataset/labelled"
	"github.com/bgsplit/bgsplit/pipeline"
)

func benchCommand() *cli.Command {
	return &cli.Command{
		Name:      "bench",
		Usage:     "run and score every labelled video below a folder",
		UsageText: "bgsplit bench DATASET -o DIR [options]",
		Description: "DATASET is a whole CDnet download, one category or one video.\n" +
			"To compare methods, list them: --method altproj,pcp,nonconvex:mcp\n" +
			"To show another program beside them, give its masks: --compare MOG2=results",
		Flags: slices.Concat(outputFlags(), []cli.Flag{
			configFlag(),
			&cli.StringSliceFlag{Name: "compare", Usage: "also score the results `[NAME=]TREE` of another program; may be repeated", TakesFile: true},
		}, videoFlags(), solverFlags()),
		Before: applyConfig,
		Action: benchmark,
	}
}

func benchmark(c *cli.Context) error {
	args, err := arguments(c, "DATASET")
	if err != nil {
		return err
	}
	options, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	b := bench.Benchmark{Dataset: args[0], Dir: options.Dir, Threads: options.Solver.Threads, OnTrial: announce}
	if b.Methods, err = benchMethods(options); err != nil {
		return err
	}
	if b.Videos, err = labelled.Find(b.Dataset); err != nil {
		return err
	}
	for _, entry := range c.StringSlice("compare") {
		method, err := otherProgram(entry, b.Videos)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(b.Methods, func(m bench.Method) bool { return m.Name == method.Name }) {
			return usagef("two entries are named %s; give another name, as in --compare NAME=TREE", method.Name)
		}
		b.Methods = append(b.Methods, method)
	}
	if err := b.Claim(options.Overwrite); err != nil {
		return err
	}
	scores, err := b.Run(c.Context)
	if err != nil {
		return err
	}
	if err := cmp.Or(scores.Save(b.Dir), scores.Print(c.App.Writer)); err != nil {
		return err
	}
	report := filepath.Join(b.Dir, "report.html")
	if err := benchOutcome(scores, "runs", report); err != nil {
		return err
	}
	warn("the report is " + report)
	return nil
}

// benchMethods reads --method as a list of entries, METHOD or METHOD:PENALTY.
func benchMethods(shared pipeline.Options) (methods []bench.Method, err error) {
	for entry := range strings.SplitSeq(shared.Solver.Method, ",") {
		method, penalty, hasPenalty := strings.Cut(strings.TrimSpace(entry), ":")
		if shared.Solver.Method != "" && (method == "" || hasPenalty && penalty == "") {
			return nil, usagef("method is %q: each entry must be METHOD or METHOD:PENALTY", shared.Solver.Method)
		}
		if hasPenalty && shared.Solver.Penalty != "" {
			return nil, usagef("%s names a penalty, and so does --penalty; give only one", entry)
		}
		options := shared
		options.Solver.Method, options.Solver.Penalty = method, cmp.Or(penalty, shared.Solver.Penalty)
		if err := options.Validate(); err != nil {
			return nil, usagef("%w", err)
		}
		name := strings.TrimSuffix(cmp.Or(method, "default")+":"+options.Solver.Penalty, ":")
		if slices.ContainsFunc(methods, func(m bench.Method) bool { return m.Name == name }) {
			return nil, usagef("--method lists %s twice", name)
		}
		methods = append(methods, bench.Method{Name: name, Run: maskMaker(options)})
	}
	return methods, nil
}

// otherProgram reads [NAME=]TREE. A path may have an = in it too, so one that exists is taken whole.
func otherProgram(entry string, videos []labelled.Entry) (bench.Method, error) {
	name, tree, named := strings.Cut(entry, "=")
	if _, err := os.Stat(entry); err == nil || !named {
		name, tree = "", entry
	}
	results, err := labelled.FindResults(tree, videos)
	if err != nil {
		return bench.Method{}, err
	}
	return bench.Method{Name: cmp.Or(name, results.Name), Results: results}, nil
}

func maskMaker(options pipeline.Options) func(ctx context.Context, input, masks string) (bench.Run, error) {
	return func(ctx context.Context, input, masks string) (bench.Run, error) {
		var clearProgress func()
		options.Dir, options.MasksOnly = masks, true
		options.Progress, clearProgress = newProgress("")
		defer clearProgress()
		summary, err := pipeline.Run(ctx, input, options)
		if err != nil {
			return bench.Run{}, err
		}
		// After a lost frame the masks would be scored against other frames' truth.
		if summary.Damaged > 0 {
			return bench.Run{}, fmt.Errorf("%s is damaged %s", input, summary.Warnings[0])
		}
		return bench.Run{Frames: summary.Frames, Settings: summary.Settings}, nil
	}
}

func announce(t *bench.Trial) {
	outcome := fmt.Sprintf("F-measure %.4f", t.FMeasure())
	if t.Err != nil {
		outcome = "failed: " + t.Err.Error()
	}
	warn(fmt.Sprintf("%s/%s, %s: %s", t.Video.Category, t.Video.Name, t.Method, outcome))
}

// benchOutcome is an error if any trial failed. It calls them by that word, and says where the causes are.
func benchOutcome(scores *bench.Scores, trials, where string) error {
	var scored, failed int
	for _, method := range scores.Methods {
		scored, failed = scored+method.Overall.Scored, failed+method.Overall.Failed
	}
	switch {
	case scored == 0:
		return fmt.Errorf("no video could be scored; see %s", where)
	case failed > 0:
		return partialf("%d of %d %s failed; see %s", failed, scored+failed, trials, where)
	}
	return nil
}
