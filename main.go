// Command bgsplit splits video into a background and a moving foreground.
package main

import (
	"os"

	"github.com/bgsplit/bgsplit/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args))
}
