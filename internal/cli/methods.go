package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/decompose"
)

func methodsCommand() *cli.Command {
	return &cli.Command{
		Name:  "methods",
		Usage: "list the solvers and penalties, and when to choose which",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "json", Usage: "print the names as JSON", DisableDefaultText: true},
		},
		Action: func(c *cli.Context) error {
			if _, err := arguments(c); err != nil {
				return err
			}
			if c.Bool("json") {
				return json.NewEncoder(c.App.Writer).Encode(map[string][]string{
					"methods": decompose.MethodNames(), "penalties": decompose.PenaltyNames(),
				})
			}
			return printMethods(c.App.Writer)
		},
	}
}

func printMethods(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Methods (--method)")
	for _, method := range decompose.Methods() {
		fmt.Fprintf(table, "  %s\t%s%s\n  \tchoose it %s\n", method.Name, method.Summary, penaltiesTaken(method), method.Use)
	}
	fmt.Fprintln(table, "\nPenalties (--penalty) on a singular value x; γ is --penalty-param")
	for _, penalty := range decompose.Penalties() {
		fmt.Fprintf(table, "  %s\t%s", penalty.Name, penalty.Formula)
		if penalty.DefaultParam != 0 {
			fmt.Fprintf(table, "\tγ = %g", penalty.DefaultParam)
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}

func penaltiesTaken(method decompose.MethodInfo) string {
	if len(method.Penalties) < 2 {
		return ""
	}
	refused := slices.DeleteFunc(decompose.PenaltyNames(), func(name string) bool { return slices.Contains(method.Penalties, name) })
	if len(refused) > 0 {
		return fmt.Sprintf("; %s or any penalty but %s", method.DefaultPenalty, strings.Join(refused, ", "))
	}
	return fmt.Sprintf("; %s or any penalty", method.DefaultPenalty)
}
