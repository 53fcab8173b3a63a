// Package bench runs methods on the labelled videos of a data set, scores
// their masks and those of other programs, and writes the tables and the report.
package bench

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/internal/dataset/labelled"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/metrics"
)

// outputs names all that a benchmark writes.
var outputs = []string{
	"scores.json", "scores.csv", "report.html",
	"results/*/*/bin#.png", "methods/*/results/*/*/bin#.png",
}

// A Method is one way of making masks.
type Method struct {
	Name string
	// Run writes a mask for each frame of input into a folder. It is never
	// shown the truth.
	Run func(ctx context.Context, input, masks string) (Run, error)
	// Results stands in for Run, for masks that another program has made.
	Results *labelled.Results
}

// A Run is what a method tells of its work on one video.
type Run struct {
	Frames int
	// Settings is recorded in scores.json.
	Settings any
}

// A Benchmark is the work to do.
type Benchmark struct {
	Dataset string
	Videos  []labelled.Entry
	Methods []Method
	// Dir is the output folder. Without one, Results are scored but no report can be saved.
	Dir     string
	Threads int
	// OnTrial hears of each trial as it ends.
	OnTrial func(*Trial)
}

// A Trial is the outcome of one method on one video.
type Trial struct {
	Method string
	Video  labelled.Entry
	// Err says why there is no score.
	Err error

	run     Run
	elapsed time.Duration
	score   metrics.Score
	worst   []example
}

// Run tries every method on every video, one at a time so that the speeds can
// be compared. A trial that fails is part of the scores, not an error.
func (b Benchmark) Run(ctx context.Context) (*Scores, error) {
	var trials []*Trial
	for _, video := range b.Videos {
		for _, method := range b.Methods {
			trial := &Trial{Method: method.Name, Video: video}
			trial.Err = b.try(ctx, method, trial)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			trials = append(trials, trial)
			b.OnTrial(trial)
		}
	}
	return summarise(b, trials), nil
}

func (b Benchmark) try(ctx context.Context, method Method, t *Trial) error {
	video, err := labelled.Open(t.Video.Dir)
	if err != nil {
		return err
	}
	input, err := video.Input()
	if err != nil && b.Dir != "" {
		return err
	}
	path, err := b.obtainMasks(ctx, method, input, t)
	if err != nil {
		return err
	}
	truth, err := metrics.OpenTruth(t.Video.Dir)
	if err != nil {
		return err
	}
	masks, err := OpenMasks(ctx, path)
	if err != nil {
		return err
	}
	defer masks.Close()
	if t.score, err = masks.Score(ctx, truth, b.Threads); err != nil || b.Dir == "" {
		return err
	}
	t.worst, err = drawExamples(ctx, input, masks, truth, t.score.Frames)
	return err
}

// obtainMasks makes a video's masks, or finds them, and returns their path.
func (b Benchmark) obtainMasks(ctx context.Context, method Method, input string, t *Trial) (path string, err error) {
	if method.Results != nil {
		return method.Results.Masks(t.Video)
	}
	path, start := b.masksDir(t), time.Now()
	t.run, err = method.Run(ctx, input, path)
	t.elapsed = time.Since(start)
	return path, err
}

// masksDir is CDnet's submission layout: one for each method, if several are run.
func (b Benchmark) masksDir(t *Trial) string {
	dir := b.Dir
	if slices.ContainsFunc(b.Methods, func(m Method) bool { return m.Run != nil && m.Name != t.Method }) {
		dir = filepath.Join(dir, "methods", strings.ReplaceAll(t.Method, ":", "-"))
	}
	return filepath.Join(dir, "results", t.Video.Category, t.Video.Name)
}

// Claim makes Dir ready, as output.Claim does.
func (b Benchmark) Claim(overwrite bool) error {
	// Earlier masks may be linked in as truth, input or results. Each folder named costs
	// a pass over all the results, so name only those that lead into Dir.
	var inside []string
	dir := resolve(b.Dir) + string(filepath.Separator)
	for _, entry := range b.Videos {
		video, _ := labelled.Open(entry.Dir) // a fault shows in the video's trial
		input, _ := video.Input()
		paths := []string{video.Truth, input}
		for _, method := range b.Methods {
			if method.Results != nil {
				masks, _ := method.Results.Masks(entry)
				paths = append(paths, masks)
			}
		}
		for _, path := range paths {
			if path != "" && strings.HasPrefix(resolve(path), dir) {
				inside = append(inside, path)
			}
		}
	}
	return output.Claim(b.Dir, overwrite, outputs, inside...)
}

// resolve is empty for a path that does not exist.
func resolve(path string) string {
	whole, _ := filepath.Abs(path)
	target, _ := filepath.EvalSymlinks(whole)
	return target
}

// FMeasure is the score of a trial that did not fail.
func (t *Trial) FMeasure() float64 { return t.score.FMeasure() }

// Save writes scores.json, scores.csv and report.html, each even if another fails.
func (s *Scores) Save(dir string) error {
	write := func(name string, produce func(io.Writer) error) error {
		return output.Write(filepath.Join(dir, name), produce)
	}
	return errors.Join(
		output.WriteJSON(filepath.Join(dir, "scores.json"), s),
		write("scores.csv", s.writeCSV),
		write("report.html", s.writeReport),
	)
}
