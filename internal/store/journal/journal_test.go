package journal

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func extend(t *testing.T, path string, size int64, records ...string) int64 {
	t.Helper()
	j, err := Open(path, size)
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records {
		err = errors.Join(err, j.Append([]byte(record)))
	}
	if err := errors.Join(err, j.Sync(), j.Close()); err != nil {
		t.Fatal(err)
	}
	return j.Size()
}

func TestOpenDropsWhatCameAfter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "log")
	size := extend(t, path, 0, "a", "")
	extend(t, path, size, "lost", "too")
	var got []string
	for record, err := range Read(path, extend(t, path, size, "b")) {
		if got = append(got, string(record)); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(got, []string{"a", "", "b"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnyDamageIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	size := extend(t, path, 0, "8 bytes.", "and more")
	sound, _ := os.ReadFile(path)
	damaged := [][]byte{make([]byte, size)}
	for i := range sound {
		flipped := slices.Clone(sound)
		flipped[i] ^= 0x80
		damaged = append(damaged, flipped, sound[:i])
	}
	for _, content := range damaged {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path, size); err == nil {
			t.Errorf("%x was accepted", content)
		}
	}
	if _, err := Open(path+".missing", size); err == nil {
		t.Error("a missing journal was accepted")
	}
}

func TestFailedSyncStaysAnError(t *testing.T) {
	j, err := Open(filepath.Join(t.TempDir(), "log"), 0)
	if err != nil {
		t.Fatal(err)
	}
	closed, _ := os.Open(j.file.Name())
	if err := errors.Join(closed.Close(), j.Append([]byte("a"))); err != nil {
		t.Fatal(err)
	}
	sound := j.file
	j.file = closed // so that only the fsync fails, and only once
	first := j.Sync()
	j.file = sound
	for i, err := range []error{first, j.Sync(), j.Append(nil), j.Close()} {
		if err == nil {
			t.Errorf("call %d succeeded", i)
		}
	}
}
