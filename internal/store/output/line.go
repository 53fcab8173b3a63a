package output

import (
	"strings"
	"unicode"
)

// OneLine makes a message fit for a terminal, whatever a file name in it holds.
func OneLine(message string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, message)
}
