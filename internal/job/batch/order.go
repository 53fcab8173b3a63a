package batch

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"
)

// Paths returns the inputs' absolute paths.
func (b Batch) Paths() (paths []string) {
	for _, input := range b.Inputs {
		paths = append(paths, string(input.path))
	}
	return paths
}

// SortByTime orders, in place, the inputs of each folder or glob by when they began,
// if all of them say. A result that was joined in the order of their names keeps it.
func (b Batch) SortByTime(start func(path string) time.Time) {
	if !b.Overwrite && b.wasJoined() {
		return
	}
	began, undated := map[Path]time.Time{}, map[int]bool{}
	for _, input := range b.Inputs {
		if began[input.path] = start(string(input.path)); began[input.path].IsZero() {
			undated[input.argument] = true
		}
	}
	slices.SortStableFunc(b.Inputs, func(x, y Input) int {
		if x.argument != y.argument || undated[x.argument] {
			return cmp.Compare(x.argument, y.argument)
		}
		return began[x.path].Compare(began[y.path])
	})
}

// wasJoined reports whether the folder lists these inputs, in this order.
func (b Batch) wasJoined() bool {
	m, err := loadManifest(filepath.Join(b.Dir, manifestName)) // Plan reports the error
	return err == nil && slices.ContainsFunc(m.Recordings, func(e *Entry) bool {
		return e.Joined && slices.EqualFunc(e.Inputs, b.Inputs, func(path Path, input Input) bool { return path == input.path })
	})
}
