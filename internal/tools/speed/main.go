// Command speed times each of bgsplit's interfaces beside its peer, and prints
// Markdown tables. `make bench` builds what it runs, and starts it at the
// project's root.
//
// It leaves all heavy work to other processes, since Linux counts a parent's
// peak memory in its child's.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/vec"
)

const (
	home       = "out/speed"
	scratch    = home + "/scratch" // emptied before each run
	matrixFile = home + "/matrix.npy"
	bgsplit    = "bin/bgsplit"
)

// A suite is the settings of one benchmark.
type suite struct {
	python  string
	repeats int
	// The user's inputs, if any.
	ownVideos  []string
	ownDataset string
}

func main() {
	log.SetFlags(0)
	var s suite
	flag.StringVar(&s.python, "python", "python3", "a Python that has OpenCV and NumPy")
	flag.IntVar(&s.repeats, "repeats", 3, "the runs of which each time is the median")
	flag.StringVar(&s.ownDataset, "dataset", "", "labelled videos in CDnet's layout")
	names := flag.String("sections", "", "the tables to print")
	flag.Parse()
	s.ownVideos = flag.Args()
	chosen, err := choose(strings.Fields(strings.ReplaceAll(*names, ",", " ")))
	check(err)
	if s.repeats < 1 {
		log.Fatalf("speed: repeats is %d: it must be above 0", s.repeats)
	}
	fmt.Printf("Medians of %d alternating runs, on %d cores with the %v path. A ratio is the first row's time over this row's.\n",
		s.repeats, runtime.NumCPU(), vec.Path())
	for _, section := range chosen {
		fmt.Printf("\n## %s: %s\n\n%s", section.name, section.title, tableHead)
		section.run(&s)
	}
	check(cmp.Or(os.RemoveAll(scratch), os.RemoveAll(matrixFile)))
}

// choose finds the named sections. No names mean all but the slow ones.
func choose(names []string) (chosen []section, err error) {
	var known []string
	for _, s := range sections {
		if known = append(known, s.name); slices.Contains(names, s.name) || len(names) == 0 && !s.slow {
			chosen = append(chosen, s)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("no section is named %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// check ends the benchmark at any error: a table with a failed run in it would mislead.
func check(err error) {
	if err != nil {
		log.Fatal("speed: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
