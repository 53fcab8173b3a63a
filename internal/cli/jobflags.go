package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/frames"
)

// jobFlags are for run alone.
func jobFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "resume", Usage: "go on from the last checkpoint in DIR, if there is one", DisableDefaultText: true},
		&cli.BoolFlag{Name: "join", Usage: "treat several files as one recording, in the order given", DisableDefaultText: true},
		configFlag(),
		&cli.StringFlag{Category: modelCategory, Name: "save-model", Usage: "write what has been learned to `FILE` at the end", TakesFile: true},
	}
}

const modelCategory = "Model"

func modelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Category: modelCategory, Name: "model", Usage: "start from the background that --save-model wrote to `FILE`", TakesFile: true},
		&cli.BoolFlag{Category: modelCategory, Name: "freeze", Usage: "learn nothing after the start", DisableDefaultText: true},
	}
}

// spanFlags are what span reads.
func spanFlags() []cli.Flag {
	const category = "Frames"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "start", Usage: "begin at `PLACE`: a frame's number (1500), a time (90s) or HH:MM:SS"},
		&cli.StringFlag{Category: category, Name: "end", Usage: "stop at `PLACE`: after that frame, or before that time"},
		positiveInt(category, "step", "take one frame in `N`", "1"),
	}
}

func span(c *cli.Context) (s frames.Span, err error) {
	s.Step = c.Int("step")
	if s.Start, err = position(c, "start"); err != nil {
		return s, err
	}
	if s.End, err = position(c, "end"); err == nil && c.IsSet("end") && s.End == (frames.Position{}) {
		err = usagef("end is %q: it must be above 0", c.String("end"))
	}
	return s, err
}

func position(c *cli.Context, name string) (p frames.Position, err error) {
	if !c.IsSet(name) {
		return p, nil
	}
	if p, err = frames.ParsePosition(c.String(name)); err != nil {
		return p, usagef("%s is %q: %w", name, c.String(name), err)
	}
	return p, nil
}
