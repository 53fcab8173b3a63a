package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/decompose"
)

// solverFlags are the flags that solverOptions reads.
func solverFlags() []cli.Flag {
	const category = "Solver"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "method", Usage: "the solver's `NAME`: " + strings.Join(decompose.MethodNames(), ", ")},
		&cli.StringFlag{Category: category, Name: "penalty", Usage: "the `NAME` of the penalty on the rank; see bgsplit methods"},
		positiveFloat(category, "penalty-param", "the penalty's shape `X`", "the penalty's own"),
		positiveFloat(category, "lambda", "the weight `X` of the sparse part", "from the size"),
		positiveInt(category, "rank", "the rank `N` of the low-rank part", "found from the data"),
		positiveFloat(category, "tol", "stop at this relative residual `X`", "to suit the job"),
		positiveInt(category, "max-iter", "stop after `N` iterations", "to suit the job"),
		&cli.Uint64Flag{Category: category, Name: "seed", Usage: "the seed `N` of the random choices"},
		&cli.IntFlag{Category: category, Name: "threads", Usage: "compute on `N` cores; the results are the same", DefaultText: "all"},
	}
}

// solverOptions returns the options as given; the caller validates them.
func solverOptions(c *cli.Context) decompose.Options {
	return decompose.Options{
		Method:       c.String("method"),
		Penalty:      c.String("penalty"),
		PenaltyParam: c.Float64("penalty-param"),
		Lambda:       c.Float64("lambda"),
		Rank:         c.Int("rank"),
		Tol:          c.Float64("tol"),
		MaxIter:      c.Int("max-iter"),
		Seed:         c.Uint64("seed"),
		Threads:      c.Int("threads"),
	}
}

func positiveFloat(category, name, usage, byDefault string) cli.Flag {
	return &cli.Float64Flag{Category: category, Name: name, Usage: usage, DefaultText: byDefault, Action: positive[float64](name)}
}

func positiveInt(category, name, usage, byDefault string) cli.Flag {
	return &cli.IntFlag{Category: category, Name: name, Usage: usage, DefaultText: byDefault, Action: positive[int](name)}
}

// positive refuses an explicit 0, which the libraries would take for the default.
func positive[T int | float64](name string) func(*cli.Context, T) error {
	return func(_ *cli.Context, value T) error {
		if value > 0 {
			return nil
		}
		return usagef("%s is %v: it must be above 0", name, value)
	}
}
