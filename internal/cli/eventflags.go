package cli

import (
	"cmp"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/pipeline"
)

// eventFlags are the flags that eventOptions reads.
func eventFlags() []cli.Flag {
	const category = "Events"
	defaults := pipeline.EventRules{}.WithDefaults()
	text := func(name, usage, byDefault string) cli.Flag {
		return &cli.StringFlag{Category: category, Name: name, Usage: usage, DefaultText: byDefault}
	}
	return []cli.Flag{
		&cli.StringSliceFlag{
			Category: category, Name: "region", KeepSpace: true, TakesFile: true,
			Usage: "watch only this `SHAPE`: corners such as '10,20 200,20 50%,100%' (two make a rectangle), or a picture that is white there",
		},
		&cli.StringSliceFlag{Category: category, Name: "ignore", KeepSpace: true, TakesFile: true, Usage: "do not watch this `SHAPE`"},
		text("min-size", "smaller objects make no event: an `AREA` such as 0.2% of the frame, or 400px", defaults.MinSize),
		text("min-length", "activity must last this `TIME` to count", defaults.MinLength.String()),
		text("merge-gap", "a pause of up to this `TIME` does not end an event", defaults.MergeGap.String()),
		text("padding", "a clip shows this `TIME` before and after its event", defaults.Padding.String()),
		text("clock-start", "the recording began at `DATE`, such as 2025-03-01T18:30:00", "from its metadata or its name"),
	}
}

// eventOptions returns the options as given; the caller validates them.
func eventOptions(c *cli.Context) (options pipeline.EventOptions, err error) {
	duration := func(name string) time.Duration {
		if !c.IsSet(name) {
			return 0
		}
		d, problem := time.ParseDuration(c.String(name))
		if problem != nil {
			if d, problem = time.ParseDuration(c.String(name) + "s"); problem != nil {
				err = cmp.Or(err, usagef("%s is %q: it must be a duration such as 1.5s or 2m", name, c.String(name)))
			}
		}
		return cmp.Or(d, pipeline.NoTime)
	}
	options.Regions, options.Ignore = c.StringSlice("region"), c.StringSlice("ignore")
	options.Rules = pipeline.EventRules{
		MinSize: c.String("min-size"), MinLength: duration("min-length"), MergeGap: duration("merge-gap"), Padding: duration("padding"),
	}
	if err == nil && c.IsSet("clock-start") {
		if options.Rules.ClockStart, err = events.ParseClock(c.String("clock-start")); err != nil {
			err = usagef("%w", err)
		}
	}
	return options, err
}
