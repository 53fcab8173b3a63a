package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// Claim makes dir ready for a command's results, creating it if need be.
//
// Patterns name every file that the command can write, relative to dir and with
// slashes; "*" stands for any part of a name and "#" for a number, as in
// "masks/bin#.png". If dir holds such files it is refused or, with overwrite,
// they are removed. Other files are left alone, and dir is always refused if
// one of the inputs, or a picture in an input folder, would be removed. It is
// also refused if results lie behind a link to another folder, where they must
// be neither removed nor written over.
//
// Call it once the input is known to be good, so that a failure costs nothing.
func Claim(dir string, overwrite bool, patterns []string, inputs ...string) error {
	var results []string
	for _, pattern := range patterns {
		results = append(results, find(dir, pattern)...)
	}
	for _, input := range inputs {
		if holds(input, results) {
			return fmt.Errorf("%s: the results would replace the input %s; choose another folder", dir, input)
		}
	}
	if len(results) > 0 && !overwrite {
		return fmt.Errorf("%s already holds results (%s); choose another folder, or add --overwrite", dir, results[0])
	}
	for _, file := range results {
		if link := linkAbove(file, dir); link != "" {
			return fmt.Errorf("%s is a link to a folder that holds results; remove the link or those results, or choose another folder", link)
		}
	}
	if err := Remove(dir, patterns); err != nil {
		return err
	}
	return os.MkdirAll(dir, 0o777)
}

// Remove deletes the files below dir that match Claim's patterns, in the
// patterns' order, with their drafts and the folders that this empties. It
// follows no link.
func Remove(dir string, patterns []string) error {
	for _, pattern := range patterns {
		for _, file := range slices.Concat(find(dir, Draft(pattern)), find(dir, pattern)) {
			if linkAbove(file, dir) != "" {
				continue
			}
			if err := os.Remove(file); err != nil {
				return err
			}
			removeEmptyParents(file, dir)
		}
	}
	return nil
}

// linkAbove returns a symbolic link on the way from top down to file, or "".
func linkAbove(file, top string) string {
	for dir := filepath.Dir(file); dir != filepath.Clean(top); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return dir
		}
	}
	return ""
}

// find lists the files below dir that match one of Claim's patterns.
func find(dir, pattern string) []string {
	exact := regexp.MustCompile("^" + strings.NewReplacer(`\*`, "[^/]*", "#", "[0-9]+").Replace(regexp.QuoteMeta(pattern)) + "$")
	names, _ := fs.Glob(os.DirFS(dir), strings.ReplaceAll(pattern, "#", "*")) // only a malformed pattern fails
	var files []string
	for _, name := range names {
		if exact.MatchString(name) {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// holds reports whether input is one of the files, or the folder of a picture
// among them.
func holds(input string, files []string) bool {
	want, err := os.Stat(input)
	return err == nil && slices.ContainsFunc(files, func(file string) bool {
		if want.IsDir() && numbered.IsPicture(file) {
			file = filepath.Dir(file)
		}
		got, err := os.Stat(file)
		return err == nil && os.SameFile(got, want)
	})
}

func removeEmptyParents(file, top string) {
	for dir := filepath.Dir(file); dir != filepath.Clean(top); dir = filepath.Dir(dir) {
		if syscall.Rmdir(dir) != nil {
			return
		}
	}
}
