package cli

import (
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/internal/job/batch"
	"github.com/bgsplit/bgsplit/internal/job/cluster"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:        "worker",
		Usage:       "do the recordings that batch --temporal submits",
		UsageText:   "bgsplit worker --temporal HOST:PORT --root DIR [options]",
		Description: "Inputs and results must have the same paths on every machine.",
		Flags: append(temporalFlags(), jobsFlag(), &cli.StringSliceFlag{
			Name: "root", Usage: "read and write only below `DIR` (required; may be repeated)", TakesFile: true,
		}),
		Action: serve,
	}
}

func temporalFlags() []cli.Flag {
	const category = "Many machines"
	return []cli.Flag{
		&cli.StringFlag{Category: category, Name: "temporal", Usage: "the Temporal server's `HOST:PORT`; TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and TEMPORAL_TLS apply"},
		&cli.StringFlag{Category: category, Name: "task-queue", Usage: "the `NAME` that a batch and its workers share", Value: "bgsplit"},
	}
}

func dial(c *cli.Context, logger *slog.Logger) (*cluster.Cluster, error) {
	address := c.String("temporal")
	// It is not echoed, since a mistaken address may hold a password.
	if _, port, err := net.SplitHostPort(address); err != nil || port == "" || strings.ContainsAny(address, "@/") {
		return nil, usagef("--temporal must be HOST:PORT, such as localhost:7233")
	}
	if c.String("task-queue") == "" {
		return nil, usagef("--task-queue is empty")
	}
	return cluster.Dial(c.Context, address, c.String("task-queue"), logger)
}

func serve(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	roots, err := workerRoots(c)
	if err != nil {
		return err
	}
	connection, err := dial(c, slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		return err
	}
	defer connection.Close()
	warn("serving the task queue " + c.String("task-queue"))
	return connection.Serve(c.Context, cluster.Worker{
		Allowed:   cluster.Allowance{Roots: roots, Flags: forwardable()},
		Jobs:      c.Int("jobs"),
		OnOutcome: func(job batch.Job, outcome batch.Outcome) { warn(string(job.Dir) + ": " + outcome.String()) },
	})
}

func workerRoots(c *cli.Context) (roots []batch.Path, err error) {
	for _, root := range c.StringSlice("root") {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return nil, usagef("--root %s is not a folder", root)
		}
		roots = append(roots, batch.Resolve(root))
	}
	if len(roots) == 0 {
		return nil, usagef("--root DIR is missing; see %s --help", c.Command.HelpName)
	}
	return roots, nil
}
