package batch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// maxName leaves room for a number within any file system's 255 bytes.
const maxName = 200

// A namer hands out the names of result folders. It counts names that differ
// only in case or in how accents are composed as one, as many disks do.
type namer map[string]bool

func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// newNamer also keeps clear of what else is in dir, which may hold the inputs.
// A run's result is not counted: run itself resumes it or refuses.
func newNamer(dir string, entries []*Entry) namer {
	taken := namer{indexName: true, manifestName: true, summaryName: true}
	for _, entry := range entries {
		taken[folded(entry.Name)] = true
	}
	present, _ := os.ReadDir(dir) // writing there will fail too, and say so
	for _, other := range present {
		if name := folded(other.Name()); !taken[name] {
			taken[name] = !exists(filepath.Join(dir, other.Name(), summaryName))
		}
	}
	return taken
}

// name gives each input the plainest name that is free and that none of the
// others could claim as well.
func (taken namer) name(inputs []Input, suffix string) []string {
	const plainNames = 4
	names := make([]string, len(inputs))
	for level := range plainNames {
		claims := map[string]int{}
		for _, input := range inputs {
			claims[folded(input.name(level)+suffix)]++
		}
		for i, input := range inputs {
			if name := input.name(level) + suffix; names[i] == "" && claims[folded(name)] == 1 && taken.take(name) {
				names[i] = name
			}
		}
	}
	next := map[string]int{}
	for i, input := range inputs {
		for base := input.name(1) + suffix; names[i] == ""; {
			next[base]++
			if name := fmt.Sprint(base, "-", next[base]); taken.take(name) {
				names[i] = name
			}
		}
	}
	return names
}

func (taken namer) take(name string) bool {
	free := !taken[folded(name)]
	taken[folded(name)] = true
	return free
}

// name is the path below the folder that was given, less its extension. Level 1
// adds the parent folder, 2 only the extension, and 3 two folders.
func (in Input) name(level int) string {
	label := in.label
	if level != 2 && isVideo(label) {
		label = strings.TrimSuffix(label, filepath.Ext(label))
	}
	parts := strings.Split(label, "/")[1:]
	count := max(1, in.depth-1) + []int{0, 1, 0, 2}[level]
	name := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar || strings.ContainsRune(`\:*?"<>|`, r) {
			return '_' // a Windows share refuses these
		}
		return r
	}, strings.Join(parts[max(0, len(parts)-count):], "-"))
	name = strings.ToValidUTF8(name[max(0, len(name)-maxName):], "")
	return cmp.Or(strings.Trim(name, ". "), "recording")
}
