package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const tableHead = "| Input | Work | Seconds | Ratio | Peak MiB | Details |\n|---|---|--:|--:|--:|---|\n"

// An entrant is a command to time.
type entrant struct {
	name    string
	command []string
	// explain, if set, fills in a lap's details from what the command left, and
	// may replace its time by the part that is compared.
	explain func(l *lap)
}

// A lap is one run of a command.
type lap struct {
	seconds float64
	peakMiB float64
	stdout  []byte
	details string
}

// race prints a row for each entrant. The first is what the others are compared with.
func (s *suite) race(input string, entrants ...entrant) {
	fmt.Print(rows(input, entrants, medians(entrants, s.repeats, func(e entrant) lap {
		check(cmp.Or(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o755)))
		syscall.Sync() // so that no run pays for the writes of the one before
		l := execute(e.command...)
		if e.explain != nil {
			e.explain(&l)
		}
		return l
	})))
}

// medians runs the entrants in turn, so that a change in the machine's load
// falls on all alike, and returns the lap of each that has the median time.
func medians(entrants []entrant, repeats int, run func(entrant) lap) (middle []lap) {
	laps := make([][]lap, len(entrants))
	for range repeats {
		for i, e := range entrants {
			laps[i] = append(laps[i], run(e))
		}
	}
	for _, own := range laps {
		slices.SortFunc(own, func(a, b lap) int { return cmp.Compare(a.seconds, b.seconds) })
		middle = append(middle, own[repeats/2])
	}
	return middle
}

func rows(input string, entrants []entrant, laps []lap) string {
	var table strings.Builder
	for i, l := range laps {
		fmt.Fprintf(&table, "| %s | %s | %.3f | %.2f | %.0f | %s |\n", strings.ReplaceAll(input, "|", `\|`),
			entrants[i].name, l.seconds, laps[0].seconds/l.seconds, l.peakMiB, l.details)
		input = ""
	}
	return table.String()
}

func execute(command ...string) lap {
	var stderr bytes.Buffer
	process := exec.Command(command[0], command[1:]...)
	process.Stderr = &stderr
	start := time.Now()
	stdout, err := process.Output()
	if err != nil {
		check(fmt.Errorf("%.300s: %w\n%s", strings.Join(command, " "), err, &stderr))
	}
	peak := float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // which counts bytes, not KiB
		peak /= 1024
	}
	return lap{seconds: time.Since(start).Seconds(), peakMiB: peak, stdout: stdout}
}
