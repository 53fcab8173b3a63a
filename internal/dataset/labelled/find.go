package labelled

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Entry is a labelled video in a data set. No two have the same names.
type Entry struct {
	Category, Name string
	Dir            string
}

// Find lists the labelled videos at or below root, by category and name. A
// video's category is the folder that holds it. A video that lacks a part, or a
// folder that cannot be read, is listed too, so that it cannot drop out of a
// mean unnoticed.
func Find(root string) ([]Entry, error) {
	if _, err := os.ReadDir(root); err != nil {
		return nil, err
	}
	whole, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	parents := map[string]string{} // by category
	for _, below := range walk(root, ".", map[string]bool{}) {
		parent, name := filepath.Split(filepath.Join(whole, below))
		category := cmp.Or(strings.Trim(filepath.Base(parent), "/"), "videos")
		// Two folders of one name must not share their results.
		for n, base := 2, category; cmp.Or(parents[category], parent) != parent; n++ {
			category = fmt.Sprintf("%s-%d", base, n)
		}
		parents[category] = parent
		entries = append(entries, Entry{category, name, filepath.Join(root, below)})
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("no labelled video below %s; one is a folder with groundtruth/ and either input/ or input.<ext>", root)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Category, b.Category) })
	return entries, nil
}

// walk follows links, as data sets are often put together from them. above
// holds the folders that it is inside, which a link may lead back to.
func walk(root, below string, above map[string]bool) (videos []string) {
	dir := filepath.Join(root, below)
	v, err := survey(dir)
	if err != nil || v.Truth != dir || v.Range != "" {
		return []string{below}
	}
	target, _ := filepath.Abs(dir) // survey has just read it
	target, _ = filepath.EvalSymlinks(target)
	if above[target] {
		return nil
	}
	above[target] = true
	defer delete(above, target)
	for _, folder := range v.folders {
		videos = append(videos, walk(root, filepath.Join(below, folder), above)...)
	}
	return videos
}
