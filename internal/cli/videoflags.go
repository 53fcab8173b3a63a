package cli

import (
	"strconv"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline"
)

// videoFlags are those of every command that separates video.
func videoFlags() []cli.Flag {
	const category = "Video"
	return []cli.Flag{
		positiveFloat(category, "sensitivity", "`X` between 0 and 1; more marks fainter objects", "0.5"),
		&cli.StringFlag{Category: category, Name: "absorb-after", Usage: "what stands still for `TIME` (90s, 5m, never) becomes background", DefaultText: "3m"},
		&cli.StringFlag{Category: category, Name: "align", Usage: "make up for camera motion: `WHEN` is auto, on or off", DefaultText: "auto"},
		positiveFloat(category, "scale", "analyse at `X` times the frame's size, up to 1; outputs keep the full size", "from the size"),
		positiveInt(category, "window", "the `N` frames that a window spans", "8 seconds' worth"),
		&cli.BoolFlag{Category: category, Name: "exact", Usage: "robust PCA as in the papers: split whole windows, and take the masks from S alone; slow", DisableDefaultText: true},
		positiveFloat(category, "fps", "the frame rate `X` of input that has none of its own", strconv.Itoa(frames.DefaultFPS)),
		positiveInt(category, "track", "read video track `N`, from 1, of a file that has several", "the first, with a warning"),
	}
}

// pipelineOptions returns the options as given, by whichever of their flags the
// command has; the caller validates them.
func pipelineOptions(c *cli.Context) (options pipeline.Options, err error) {
	options = pipeline.Options{
		Overwrite:   c.Bool("overwrite"),
		Resume:      c.Bool("resume"),
		Model:       c.String("model"),
		SaveModel:   c.String("save-model"),
		Freeze:      c.Bool("freeze"),
		FPS:         c.Float64("fps"),
		Track:       c.Int("track"),
		Solver:      solverOptions(c),
		Window:      c.Int("window"),
		Exact:       c.Bool("exact"),
		Sensitivity: c.Float64("sensitivity"),
		Align:       c.String("align"),
		Scale:       c.Float64("scale"),
	}
	if options.Span, err = span(c); err != nil {
		return options, err
	}
	if options.Dir, err = outputDir(c); err == nil && c.IsSet("absorb-after") {
		options.AbsorbAfter, err = absorbAfter(c.String("absorb-after"))
	}
	return options, err
}

func absorbAfter(text string) (time.Duration, error) {
	if text == "never" {
		return pipeline.Never, nil
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, usagef("absorb-after is %q: it must be never, or a duration above 0 such as 90s or 5m", text)
	}
	return duration, nil
}
