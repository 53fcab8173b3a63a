package labelled

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// enter makes empty files in a new working directory.
func enter(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for _, file := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFind(t *testing.T) {
	enter(t,
		"set/2012/base/a/groundtruth/1.png", "set/2014/base/a/GT/1.png", "set/2014/base/no-truth/temporalROI.txt",
		"set/2014/base/unlabelled/input/1.png", "set/.trash/x/groundtruth/1.png", "elsewhere/b/groundtruth/1.png")
	if err := errors.Join(os.Symlink("../elsewhere", "set/linked"), os.Symlink("..", "set/2012/loop")); err != nil {
		t.Fatal(err)
	}
	for root, want := range map[string][]Entry{
		"set": {
			{"base", "a", "set/2012/base/a"},
			{"base-2", "a", "set/2014/base/a"},
			{"base-2", "no-truth", "set/2014/base/no-truth"},
			{"linked", "b", "set/linked/b"},
		},
		"set/2012/base/":  {{"base", "a", "set/2012/base/a"}},
		"set/2012/base/a": {{"base", "a", "set/2012/base/a"}},
	} {
		if got, err := Find(root); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", root, got, err, want)
		}
	}
	if _, err := Find("set/2014/base/unlabelled"); err == nil {
		t.Error("a folder without truth was accepted")
	}
	t.Chdir("elsewhere/b")
	if got, err := Find("."); err != nil || !slices.Equal(got, []Entry{{"elsewhere", "b", "."}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestInput(t *testing.T) {
	for files, want := range map[string]string{
		"input/1.png input.mp4":         "input",
		"Input.AVI input.txt input.jpg": "Input.AVI",
		"input.avi input.mp4":           "has both input.avi and input.mp4",
		"gt/1.png":                      "has neither",
	} {
		enter(t, strings.Fields(files)...)
		video, err := Open(".")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := video.Input(); got != want && (err == nil || !strings.HasPrefix(err.Error(), ". "+want)) {
			t.Errorf("%s: got %q, %v; want %q", files, got, err, want)
		}
	}
}
