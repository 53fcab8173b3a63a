package main

import (
	"slices"
	"strings"
	"testing"
)

func TestEntrantsAlternateAndAreComparedByMedians(t *testing.T) {
	entrants := []entrant{{name: "peer"}, {name: "ours"}}
	var order string
	seconds := []float64{9, 2, 6, 30, 1, 1.5}
	laps := medians(entrants, 3, func(e entrant) lap {
		order += e.name[:1]
		return lap{seconds: seconds[len(order)-1], peakMiB: float64(len(order)), details: e.name}
	})
	if order != "popopo" {
		t.Errorf("the order was %s", order)
	}
	want := "| a\\|b | peer | 6.000 | 1.00 | 3 | peer |\n|  | ours | 2.000 | 3.00 | 2 | ours |\n"
	if got := rows("a|b", entrants, laps); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestChoose(t *testing.T) {
	if usual, _ := choose(nil); len(usual) == 0 || slices.ContainsFunc(usual, func(s section) bool { return s.slow }) {
		t.Errorf("the usual sections are %v", usual)
	}
	if chosen, _ := choose([]string{"large"}); len(chosen) != 1 || chosen[0].name != "large" {
		t.Errorf("asked for large, got %v", chosen)
	}
	if _, err := choose([]string{"run", "walk"}); err == nil || !strings.Contains(err.Error(), `"walk"`) {
		t.Errorf("an unknown section gave %v", err)
	}
}
