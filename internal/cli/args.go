package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags ahead of its arguments, because
// urfave/cli stops reading flags at the first argument.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) < 2 || app.Command(args[1]) == nil {
		return args, nil
	}
	command := app.Command(args[1])
	var flags, operands []string
	for i := 2; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			operands = append(operands, args[i+1:]...)
			i = len(args)
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case arg == "-h" || arg == "--help":
			return []string{args[0], args[1], arg}, nil
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args):
			return nil, usagef("%s needs a value", arg)
		default:
			flags = append(flags, arg, args[i+1])
			i++
		}
	}
	return slices.Concat(args[:2], flags, []string{"--"}, operands), nil
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

// arguments returns the command's arguments, of which there must be one for
// each name.
func arguments(c *cli.Context, names ...string) ([]string, error) {
	switch n := c.NArg(); {
	case n < len(names):
		return nil, usagef("%s is missing; see %s --help", names[n], c.Command.HelpName)
	case n > len(names):
		return nil, usagef("unexpected argument %q; see %s --help", c.Args().Get(len(names)), c.Command.HelpName)
	}
	return c.Args().Slice(), nil
}

// outputFlags are -o, which outputDir reads, and --overwrite.
func outputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the results into `DIR` (required)"},
		&cli.BoolFlag{Name: "overwrite", Usage: "replace earlier results in DIR; other files are kept", DisableDefaultText: true},
	}
}

func outputDir(c *cli.Context) (string, error) {
	if c.String("output") == "" {
		return "", usagef("-o DIR is missing; see %s --help", c.Command.HelpName)
	}
	if c.String("output") == toStdout && c.Command.Name != "run" {
		return "", usagef("%s writes a folder, and cannot write to stdout; for a folder named -, give ./-", c.Command.Name)
	}
	return c.String("output"), nil
}
