package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/internal/bench"
	"github.com/bgsplit/bgsplit/internal/dataset/indexed"
	"github.com/bgsplit/bgsplit/internal/dataset/labelled"
	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
	"github.com/bgsplit/bgsplit/metrics"
)

const scoreVersion = 1

func scoreCommand() *cli.Command {
	return &cli.Command{
		Name:  "score",
		Usage: "score masks by CDnet's rules, or a background by SBMnet's",
		UsageText: "bgsplit score MASKS TRUTH [--json]\n" +
			"bgsplit score RESULTS DATASET [--json]\n" +
			"bgsplit score BACKGROUND.png TRUE.png [--json]",
		Description: "MASKS is a folder of numbered masks, a video of masks, or the output folder\n" +
			"of a run. TRUTH is a video's folder, with groundtruth/ and perhaps ROI.bmp\n" +
			"and temporalROI.txt, or a folder of numbered truth pictures.\n" +
			"RESULTS has masks for each video of DATASET, under the video's name.\n" +
			"Two pictures are taken for an estimated background and the true one.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "print JSON in place of a table", DisableDefaultText: true},
		},
		Action: score,
	}
}

func score(c *cli.Context) error {
	args, err := arguments(c, "MASKS", "TRUTH")
	if err != nil {
		return err
	}
	if info, err := os.Stat(args[1]); err == nil && !info.IsDir() {
		return scoreBackground(c, args[0], args[1])
	}
	truth, err := metrics.OpenTruth(args[1])
	if err == nil {
		return scoreVideo(c, args[0], truth)
	}
	if videos, _ := labelled.Find(args[1]); len(videos) > 0 && videos[0].Dir != filepath.Clean(args[1]) {
		return scoreDataset(c, args[0], args[1], videos)
	}
	return err
}

func scoreVideo(c *cli.Context, path string, truth *metrics.Truth) error {
	masks, err := bench.OpenMasks(c.Context, labelled.MasksIn(path))
	if err != nil {
		return err
	}
	defer masks.Close()
	result, err := masks.Score(c.Context, truth, 0)
	if err != nil {
		return err
	}
	if result.TP+result.FN == 0 {
		warn("the truth has no foreground, so recall, precision and F-measure are 0 for any masks")
	}
	if !c.Bool("json") {
		return printScore(c.App.Writer, result)
	}
	return printIndented(c.App.Writer, struct {
		Version int `json:"version"`
		Frames  int `json:"scored_frames"`
		metrics.Counts
		metrics.Figures
	}{scoreVersion, len(result.Frames), result.Counts, result.Figures()})
}

func scoreDataset(c *cli.Context, tree, dataset string, videos []labelled.Entry) error {
	results, err := labelled.FindResults(tree, videos)
	if err != nil {
		return err
	}
	methods := []bench.Method{{Name: results.Name, Results: results}}
	scores, err := bench.Benchmark{Dataset: dataset, Videos: videos, Methods: methods, OnTrial: announce}.Run(c.Context)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printIndented(c.App.Writer, scores)
	} else {
		err = scores.Print(c.App.Writer)
	}
	return cmp.Or(err, benchOutcome(scores, "videos", "above"))
}

func scoreBackground(c *cli.Context, estimatePath, truePath string) error {
	if !numbered.IsPicture(estimatePath) {
		return fmt.Errorf("%s is a file: masks are scored against a folder of truth, and only a picture against a picture", truePath)
	}
	estimate, err := readPicture(estimatePath)
	if err != nil {
		return err
	}
	truth, err := readPicture(truePath)
	if err != nil {
		return err
	}
	f, err := metrics.ScoreBackground(estimate, truth)
	if err != nil {
		return fmt.Errorf("%s: %w", estimatePath, err)
	}
	if !c.Bool("json") {
		_, err := io.WriteString(c.App.Writer, measureLines(f.List()))
		return err
	}
	psnr := &f.PSNR
	if math.IsInf(f.PSNR, 1) { // JSON has no infinity
		psnr = nil
	}
	return printIndented(c.App.Writer, struct {
		Version int      `json:"version"`
		AGE     float64  `json:"age"`
		PEPs    float64  `json:"peps"`
		PCEPs   float64  `json:"pceps"`
		PSNR    *float64 `json:"psnr"`
		MSSSIM  float64  `json:"ms_ssim"`
	}{scoreVersion, f.AGE, f.PEPs, f.PCEPs, psnr, f.MSSSIM})
}

func readPicture(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	picture, err := indexed.Decode(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return picture, nil
}

func printIndented(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printScore(w io.Writer, s metrics.Score) error {
	var table strings.Builder
	count := func(name string, n int64) { fmt.Fprintf(&table, "%-16s%12d\n", name, n) }
	count("Scored frames", int64(len(s.Frames)))
	count("True positives", s.TP)
	count("False positives", s.FP)
	count("  on shadows", s.ShadowErrors)
	count("False negatives", s.FN)
	count("True negatives", s.TN)
	_, err := io.WriteString(w, table.String()+"\n"+measureLines(s.Figures().List()))
	return err
}

func measureLines(measures []metrics.Measure) string {
	var lines strings.Builder
	for _, measure := range measures {
		fmt.Fprintf(&lines, "%-16s%12.4f\n", measure.Name, measure.Value)
	}
	return lines.String()
}
