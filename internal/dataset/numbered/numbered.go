// Package numbered lists folders of numbered pictures as people keep them.
package numbered

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A File is a picture and the number in its name.
type File struct {
	Path   string
	Number int
}

var (
	extensions = []string{".bmp", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
	digits     = regexp.MustCompile(`[0-9]+`)
)

// List returns the numbered pictures in dir, by rising number; there may be
// none. Hidden files, other kinds of file and pictures without a number are
// left out. The number is the last run of digits that is not the same in every
// name, so "cam2_007_x264.png" is picture 7. Two pictures with one number are
// an error, since nothing says which is meant.
func List(dir string) ([]File, error) {
	files, err := Scan(dir)
	if err != nil {
		return nil, err
	}
	return files, Distinct(files)
}

// Scan is List without the check that the numbers differ.
func Scan(dir string) ([]File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []File
	var runs [][]string
	for _, entry := range entries {
		if found := digitRuns(entry); found != nil {
			files = append(files, File{Path: filepath.Join(dir, entry.Name())})
			runs = append(runs, found)
		}
	}
	place := counterPlace(runs)
	for i := range files {
		if files[i].Number, err = strconv.Atoi(runs[i][place]); err != nil {
			return nil, fmt.Errorf("%s: the number in the name is too large", files[i].Path)
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return cmp.Compare(a.Number, b.Number) })
	return files, nil
}

// Distinct names the first two neighbours that have one number.
func Distinct(files []File) error {
	for i := 1; i < len(files); i++ {
		if a, b := files[i-1], files[i]; a.Number == b.Number {
			return fmt.Errorf("%s: %s and %s are both picture %d",
				filepath.Dir(a.Path), filepath.Base(a.Path), filepath.Base(b.Path), a.Number)
		}
	}
	return nil
}

// Compare orders two files by all the numbers in their names, from the left.
func Compare(a, b File) int {
	return slices.CompareFunc(Runs(a.Path), Runs(b.Path), func(x, y string) int {
		x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
		return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
	})
}

// Runs returns the runs of digits in a file's name.
func Runs(path string) []string {
	return digits.FindAllString(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), -1)
}

// IsPicture reports whether a name has a picture format's extension.
func IsPicture(name string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

// digitRuns returns the numbers in a picture's name, last first.
func digitRuns(entry os.DirEntry) []string {
	name := entry.Name()
	if entry.IsDir() || name[0] == '.' || !IsPicture(name) {
		return nil
	}
	runs := Runs(name)
	slices.Reverse(runs)
	return runs
}

// counterPlace finds the first place at which the names' runs differ.
func counterPlace(runs [][]string) int {
	for place := 0; len(runs) > 1; place++ {
		if slices.ContainsFunc(runs, func(r []string) bool { return place == len(r) }) {
			break
		}
		if slices.ContainsFunc(runs, func(r []string) bool { return r[place] != runs[0][place] }) {
			return place
		}
	}
	return 0
}
