package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

type solverOptions = decompose.Options

// subtractorOptions has the fields of both structs side by side, as Python's keywords are.
type subtractorOptions struct {
	subtract.Options
	solverOptions
	FPS         float64
	AbsorbAfter float64 // seconds
}

// readOptions sets fields from Python's keywords, as JSON. A keyword is its
// field's name with underscores, so no list of them is kept here.
func readOptions(text string, options any) error {
	var keywords map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &keywords); err != nil {
		return errors.New("an option is not a finite number")
	}
	for keyword, value := range keywords {
		decoder := json.NewDecoder(strings.NewReader(fmt.Sprintf("{%q: %s}", strings.ReplaceAll(keyword, "_", ""), value)))
		decoder.DisallowUnknownFields()
		if decoder.Decode(options) != nil {
			return fmt.Errorf("%s cannot be %s", keyword, value)
		}
	}
	return nil
}

func (o subtractorOptions) join() subtract.Options {
	o.Solver, o.Options.FPS, o.Options.AbsorbAfter = o.solverOptions, o.FPS, duration(o.AbsorbAfter)
	return o.Options
}

// duration takes more seconds than a Duration holds to mean never.
func duration(seconds float64) time.Duration {
	if math.Abs(seconds) >= subtract.Never.Seconds() {
		return time.Duration(math.Copysign(1, seconds)) * subtract.Never
	}
	return time.Duration(seconds * float64(time.Second))
}
