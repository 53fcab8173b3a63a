package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var patterns = []string{"run.json", "masks/bin#.png", "stills/bg#.png"}

func tree(t *testing.T, names string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a [b]*#")
	for name := range strings.FieldsSeq(names) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("old"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func checkTree(t *testing.T, dir, want string) {
	t.Helper()
	var got []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		got = append(got, name)
		return err
	})
	if err != nil || strings.Join(got[1:], " ") != want {
		t.Errorf("the folder has %v, want %s (%v)", got[1:], want, err)
	}
}

func TestClaimRemovesOnlyResultsAndOnlyWhenAsked(t *testing.T) {
	dir := tree(t, "masks/bin000001.png masks/bin1-edited.png masks/.part-bin000002.png notes.txt stills/bg000001.png")
	if err := Claim(dir, false, patterns); err == nil || !strings.Contains(err.Error(), "--overwrite") {
		t.Errorf("got %v", err)
	}
	checkTree(t, dir, "masks masks/.part-bin000002.png masks/bin000001.png masks/bin1-edited.png notes.txt stills stills/bg000001.png")
	for _, overwrite := range []bool{true, false} {
		if err := Claim(dir, overwrite, patterns); err != nil {
			t.Fatal(err)
		}
		checkTree(t, dir, "masks masks/bin1-edited.png notes.txt")
	}
}

func TestClaimSparesTheInput(t *testing.T) {
	dir := tree(t, "run.json stills/bg000001.png")
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Join(dir, "stills"), link); err != nil {
		t.Fatal(err)
	}
	for _, input := range []string{filepath.Join(dir, "run.json"), filepath.Join(dir, "stills"), link} {
		if err := Claim(dir, true, patterns, input); err == nil || !strings.Contains(err.Error(), "the input") {
			t.Errorf("%s: got %v", input, err)
		}
	}
	checkTree(t, dir, "run.json stills stills/bg000001.png")
	if err := Claim(dir, true, patterns, dir); err != nil {
		t.Errorf("results beside the input's pictures: %v", err)
	}
}

func TestNothingIsRemovedThroughALink(t *testing.T) {
	dir, moved := tree(t, "run.json stills/bg000001.png"), tree(t, ".part-bin000002.png bin000001.png")
	if err := os.Symlink(moved, filepath.Join(dir, "masks")); err != nil {
		t.Fatal(err)
	}
	if err := Claim(dir, true, patterns); err == nil || !strings.Contains(err.Error(), "masks is a link") {
		t.Errorf("got %v", err)
	}
	checkTree(t, dir, "masks run.json stills stills/bg000001.png")
	if err := Remove(dir, patterns); err != nil {
		t.Fatal(err)
	}
	checkTree(t, dir, "masks")
	checkTree(t, moved, ".part-bin000002.png bin000001.png")
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	dir := tree(t, "a")
	failure := errors.New("no more")
	err := Write(filepath.Join(dir, "a"), func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	})
	if data, _ := os.ReadFile(filepath.Join(dir, "a")); !errors.Is(err, failure) || string(data) != "old" {
		t.Errorf("got %v and %d bytes", err, len(data))
	}
	checkTree(t, dir, "a")
}

func TestCommitterKeepsTheLastFileThatWasWhole(t *testing.T) {
	dir := tree(t, "a")
	path, failure := filepath.Join(dir, "a"), errors.New("no more")
	var commits Committer
	for _, c := range []struct {
		text string
		err  error
	}{{"first", nil}, {"second", nil}, {"third", failure}} {
		if err := commits.Start(path, func(w io.Writer) error { _, _ = io.WriteString(w, c.text); return c.err }); !errors.Is(err, c.err) {
			t.Errorf("%s: got %v", c.text, err)
		}
	}
	err := commits.Wait()
	if data, _ := os.ReadFile(path); err != nil || string(data) != "second" {
		t.Errorf("got %v and %q", err, data)
	}
	checkTree(t, dir, "a")

	// A folder is in the way, which shows only after Start has returned.
	if err := commits.Start(dir, func(io.Writer) error { return nil }); err != nil || commits.Wait() == nil {
		t.Errorf("Start gave %v, or Wait no error", err)
	}
}
