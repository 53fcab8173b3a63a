package cli

import (
	_ "embed"
	"io"
	"strings"
	"text/template"

	"github.com/urfave/cli/v2"
)

// The man page and the completions are made from the commands themselves.

//go:embed manual.tmpl
var manualText string

func manCommand() *cli.Command {
	return &cli.Command{
		Name:      "man",
		Usage:     "print the man page",
		UsageText: "bgsplit man | man -l -",
		Action: func(c *cli.Context) error {
			if _, err := arguments(c); err != nil {
				return err
			}
			return render(c, "man")
		},
	}
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
		UsageText: "source <(bgsplit completion SHELL)",
		Action:    printCompletion,
	}
}

func printCompletion(c *cli.Context) error {
	args, err := arguments(c, "SHELL")
	if err != nil {
		return err
	}
	switch args[0] {
	case "bash", "zsh":
		return render(c, args[0])
	case "fish":
		script, err := c.App.ToFishCompletion()
		if err == nil {
			// urfave/cli would offer files only after a flag that takes one.
			_, err = io.WriteString(c.App.Writer, script+"complete -c bgsplit -n 'not __fish_bgsplit_no_subcommand' -F\n")
		}
		return err
	}
	return usagef("SHELL is %q: it must be bash, zsh or fish", args[0])
}

func render(c *cli.Context, name string) error {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"roff": strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&", "'", `\(aq`).Replace,
		// A flag's help is its names, a tab, and its meaning.
		"help": func(flag cli.Flag) []string { return strings.SplitN(flag.String(), "\t", 2) },
	}).Parse(manualText)).ExecuteTemplate(c.App.Writer, name, c.App)
}
