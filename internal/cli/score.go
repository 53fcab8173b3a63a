package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/metrics"
)

const scoreVersion = 1

func scoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "score",
		Usage:     "score a folder of masks against a labelled video, by CDnet's rules",
		UsageText: "bgsplit score MASKS TRUTH [--json]",
		Description: "MASKS is a folder of numbered masks, or the output folder of a run.\n" +
			"TRUTH is a video's folder, with groundtruth/ and perhaps ROI.bmp and\n" +
			"temporalROI.txt, or a folder of numbered truth pictures.",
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
	masks := args[0]
	if info, err := os.Stat(filepath.Join(masks, "masks")); err == nil && info.IsDir() {
		masks = filepath.Join(masks, "masks")
	}
	truth, err := metrics.OpenTruth(args[1])
	if err != nil {
		return err
	}
	result, err := truth.Score(c.Context, masks, 0)
	if err != nil {
		return err
	}
	if result.TP+result.FN == 0 {
		warn("the truth has no foreground, so recall, precision and F-measure are 0 for any masks")
	}
	if c.Bool("json") {
		return printScoreJSON(c.App.Writer, result)
	}
	return printScore(c.App.Writer, result)
}

func printScoreJSON(w io.Writer, s metrics.Score) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Version int `json:"version"`
		Frames  int `json:"scored_frames"`
		metrics.Counts
		metrics.Figures
	}{scoreVersion, len(s.Frames), s.Counts, s.Figures()})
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
	table.WriteString("\n")
	for _, measure := range s.Figures().List() {
		fmt.Fprintf(&table, "%-16s%12.4f\n", measure.Name, measure.Value)
	}
	_, err := io.WriteString(w, table.String())
	return err
}
