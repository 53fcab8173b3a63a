package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"github.com/urfave/cli/v2"
)

// maxConfig is far more than any settings take, so a video given by mistake is not read whole.
const maxConfig = 1 << 20

// configFlag goes with applyConfig, as the command's Before.
func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "read flags from a TOML `FILE`; the command line wins", TakesFile: true}
}

// applyConfig sets the flags that the file has and the command line has not.
func applyConfig(c *cli.Context) error {
	if !c.IsSet("config") {
		return nil
	}
	path := c.String("config")
	values, err := readConfig(path)
	if err != nil {
		return usagef("config %s: %s", path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name := strings.ReplaceAll(key, "_", "-")
		at := slices.IndexFunc(c.Command.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), name) })
		if at < 0 || name == "config" || name == "help" {
			return usagef("config %s: %s has no setting %q", path, c.Command.HelpName, key)
		}
		if c.IsSet(name) {
			continue
		}
		if err := setFlag(c, c.Command.Flags[at], values[key]); err != nil {
			return usagef("config %s: invalid value %q for %s", path, fmt.Sprint(values[key]), key)
		}
	}
	return nil
}

func readConfig(path string) (values map[string]any, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxConfig+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxConfig {
		return nil, fmt.Errorf("it is over %d MiB, which is too large for a file of settings", maxConfig>>20)
	}
	err = toml.Unmarshal(text, &values)
	return values, err
}

// setFlag gives a list to a flag that can be repeated one by one, and to any
// other with commas.
func setFlag(c *cli.Context, flag cli.Flag, value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var texts []string
	for _, element := range list {
		text, ok := flagText(element)
		if !ok {
			return fmt.Errorf("%T is no flag's value", element)
		}
		texts = append(texts, text)
	}
	if many, ok := flag.(cli.DocGenerationSliceFlag); !ok || !many.IsSliceFlag() {
		texts = []string{strings.Join(texts, ",")}
	}
	for _, text := range texts {
		if err := c.Set(flag.Names()[0], text); err != nil {
			return err
		}
	}
	return nil
}

func flagText(value any) (text string, ok bool) {
	switch value := value.(type) {
	case string, bool, int64:
		return fmt.Sprint(value), true
	case float64: // as written: a point tells seconds from a frame's number
		text, err := toml.Marshal(value)
		return string(text), err == nil
	case time.Time: // toml.Marshal would shift a local one to UTC
		return value.Format(cmp.Or(localLayouts[value.Location().String()], time.RFC3339Nano)), true
	}
	return "", false
}

// localLayouts are keyed by the zones with which package toml marks times that have none.
var localLayouts = map[string]string{
	"datetime-local": "2006-01-02T15:04:05.999999999",
	"date-local":     time.DateOnly,
	"time-local":     "15:04:05.999999999",
}
