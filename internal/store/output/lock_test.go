package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestLostLeaseHarmsNoSuccessor(t *testing.T) {
	dir := tree(t, "a")
	first, err := Acquire(dir)
	if err != nil || first.Check() != nil {
		t.Fatalf("the first lease does not hold: %v", err)
	}
	if err := syscall.Flock(int(first.lock.Fd()), syscall.LOCK_UN); err != nil { // as a file server would
		t.Fatal(err)
	}
	second, err := Acquire(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer second.Release()

	path, commits := filepath.Join(dir, "a"), Committer{Lease: first}
	err = errors.Join(commits.Start(path, func(w io.Writer) error { _, err := io.WriteString(w, "stale"); return err }), commits.Wait())
	if data, _ := os.ReadFile(path); !errors.Is(err, ErrBusy) || string(data) == "stale" {
		t.Errorf("the first holder's commit gave %v and %q", err, data)
	}
	first.Release()
	if _, err := Acquire(dir); !errors.Is(err, ErrBusy) || second.Check() != nil {
		t.Errorf("after the first's release, a third gets %v and the second %v", err, second.Check())
	}
}
