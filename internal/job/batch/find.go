package batch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// videoExtensions picks the recordings from a folder. A file that is named
// outright is tried whatever it is called.
var videoExtensions = strings.Fields(`.264 .265 .3g2 .3gp .asf .avi .dav .divx .dv .f4v .flv .gif .h264 .h265 .hevc .ivf
	.m2t .m2ts .m2v .m4v .mjpeg .mjpg .mkv .mod .mov .mp4 .mpeg .mpg .mts .mxf .nut .ogv .ps .rm .rmvb .ts .vob .webm .wmv .y4m`)

// An Input is a video file or a folder of pictures.
type Input struct {
	path Path // absolute, and free of links unless it is missing
	// label is the path as the user knows it; its last depth parts name the result.
	label string
	depth int
	// argument is the index of the argument that stands for it.
	argument int
}

// Found is what a batch's arguments stand for.
type Found struct {
	Inputs []Input
	// PassedOver counts, by extension, the files in folders that are no input.
	PassedOver map[string]int
	// Results are the folders that were not searched because they hold other results.
	Results []Path

	dir  Path
	seen map[Path]bool
}

// Find expands files, folders and globs, in the order given, and takes each
// recording once. An input that cannot be reached is kept, so that it fails
// alone and by name. Folders of results, such as dir, are not searched.
func Find(arguments []string, dir string) (*Found, error) {
	found := &Found{PassedOver: map[string]int{}, dir: Resolve(dir), seen: map[Path]bool{}}
	for i, argument := range arguments {
		for _, path := range expand(argument) {
			label, err := filepath.Abs(path)
			if err != nil {
				return nil, err
			}
			found.add(Input{Resolve(path), label, 1, i})
		}
	}
	if len(found.Inputs) == 0 {
		return nil, fmt.Errorf("no videos or numbered pictures are in %s; folders of results are not searched", strings.Join(arguments, ", "))
	}
	return found, nil
}

// expand does what a shell would: hidden files do not match, and a pattern that
// matches nothing stands for itself.
func expand(pattern string) []string {
	if exists(pattern) {
		return []string{pattern}
	}
	matches, _ := filepath.Glob(pattern) // a malformed pattern is a missing file
	matches = slices.DeleteFunc(matches, func(match string) bool { return isHidden(match) && !isHidden(pattern) })
	if len(matches) == 0 {
		return []string{pattern}
	}
	sortNaturally(matches, filepath.Clean)
	return matches
}

// add takes a file, or searches a folder.
func (f *Found) add(input Input) {
	if f.seen[input.path] || input.path == f.dir && input.depth > 1 {
		return
	}
	f.seen[input.path] = true
	names, err := visibleNames(string(input.path))
	switch {
	case err != nil:
		f.Inputs = append(f.Inputs, input)
	case slices.Contains(names, summaryName), input.depth > 1 && slices.Contains(names, manifestName):
		if filepath.Dir(string(input.path)) != string(f.dir) {
			f.Results = append(f.Results, input.path)
		}
	default:
		f.search(input, names)
	}
}

func (f *Found) search(folder Input, names []string) {
	pictures := 0
	for _, name := range names {
		if numbered.IsPicture(name) && digits.MatchString(name) {
			pictures++
		}
	}
	isRecording := pictures > 1 && !slices.ContainsFunc(names, isVideo)
	if isRecording {
		f.Inputs = append(f.Inputs, folder)
	}
	for _, name := range names {
		path := filepath.Join(string(folder.path), name)
		switch info, err := os.Stat(path); {
		case isVideo(name) || err == nil && info.IsDir():
			f.add(Input{Resolve(path), filepath.Join(folder.label, name), folder.depth + 1, folder.argument})
		case !isRecording || !numbered.IsPicture(name):
			f.PassedOver[strings.ToLower(filepath.Ext(name))]++
		}
	}
}

func visibleNames(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// A disk's own folders, which only its system may read.
		if name := entry.Name(); !isHidden(name) && !slices.Contains([]string{"lost+found", "$RECYCLE.BIN", "@eaDir"}, name) {
			names = append(names, name)
		}
	}
	sortNaturally(names, filepath.Clean)
	return names, err
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func isVideo(name string) bool {
	return slices.Contains(videoExtensions, strings.ToLower(filepath.Ext(name)))
}

var digits = regexp.MustCompile(`[0-9]+`)

// sortNaturally puts part2 before part10, which matters to a joined recording.
func sortNaturally[T comparable](items []T, name func(T) string) {
	keys := make(map[T]string, len(items))
	for _, item := range items {
		keys[item] = digits.ReplaceAllStringFunc(name(item), func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortStableFunc(items, func(a, b T) int { return strings.Compare(keys[a], keys[b]) })
}
