package frames

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	address     = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)
	credentials = regexp.MustCompile(`(?s)^.*:.*@`)
)

// Redact returns a name for an input that is safe to show and to store. Of an
// address it keeps only the scheme and the host, since cameras also take
// passwords in the path and in the query.
func Redact(input string) string {
	scheme := address.FindString(input)
	if scheme == "" {
		return input
	}
	rest := input[len(scheme):]
	at := strings.LastIndexByte(rest, '@')
	if strings.ContainsAny(rest[:at+1], "/?#") {
		return scheme + "..." // either side of the @ may be the secret
	}
	host := rest[at+1:]
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		return scheme + host[:end] + "/..."
	}
	return scheme + host
}

// inputError is about an input that was not found, and so may be a mistyped address.
func inputError(input string, err error) error {
	return fmt.Errorf("%s: %w", credentials.ReplaceAllString(Redact(input), "...@"), err)
}
