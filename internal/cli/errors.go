package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// The exit statuses, besides 0.
const (
	statusFailed  = 1
	statusUsage   = 2
	statusPartial = 3
)

// A statusError ends the program with a status other than statusFailed.
type statusError struct {
	error
	status int
}

// usagef reports a wrong command line.
func usagef(format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), statusUsage}
}

// partialf reports work that finished although part of its input was unreadable.
func partialf(format string, args ...any) error {
	return statusError{fmt.Errorf(format, args...), statusPartial}
}

func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if known, ok := errors.AsType[statusError](err); ok {
		return known.status
	}
	if _, ok := errors.AsType[cli.ExitCoder](err); ok { // help on an unknown topic
		return statusUsage
	}
	return statusFailed
}

func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	return err.Error()
}

// warn prints one line on stderr, whatever a file name in it holds, and no password.
func warn(message string) {
	fmt.Fprintln(os.Stderr, "bgsplit:", anAddress.ReplaceAllStringFunc(output.OneLine(message), frames.Redact))
}

// anAddress may have been given where a file's name belongs. A password can hold spaces.
var anAddress = regexp.MustCompile(`[a-zA-Z][a-zA-Z0-9+.-]*://(?:.*@)?\S*[^\s:;",]`)

// badFlag rewords the flag package's errors, which spell flags with one dash.
func badFlag(c *cli.Context, err error, _ bool) error {
	message := strings.NewReplacer(
		"flag provided but not defined: -", "unknown flag --",
		" for flag -", " for --",
		": parse error", "",
	).Replace(err.Error())
	return usagef("%s; see %s --help", message, c.Command.HelpName)
}
