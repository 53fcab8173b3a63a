package labelled

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachVideoGetsItsOwnMasks(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{
		"results/day/road/bin1.png", "results/day/road.txt", "Yard.avi", "gate.mp4/masks/bin1.png",
		"hall/hall/1.png", "first/park/1.png", "second/park/1.png",
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	wants := map[Entry]string{
		{Category: "day", Name: "road"}:   "results/day/road",
		{Category: "night", Name: "road"}: "no masks for night/road",
		{Category: "day", Name: "yard"}:   "Yard.avi",
		{Category: "day", Name: "gate"}:   "gate.mp4/masks",
		{Category: "hall", Name: "hall"}:  "hall/hall",
		{Category: "day", Name: "park"}:   "second/park could be its masks",
	}
	results, err := FindResults(root, slices.Collect(maps.Keys(wants)))
	if err != nil {
		t.Fatal(err)
	}
	for video, want := range wants {
		got, err := results.Masks(video)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%v: got %q, want %q", video, got, want)
		}
	}
}
