package labelled

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// resultsDepth reaches methods/<method>/results/<category>/<video>, and ends any loop of links.
const resultsDepth = 5

// Results is a tree in which some program has left masks for a data set's
// videos: for each a folder or a video file, under the video's name.
type Results struct {
	// Name is that of the tree's folder, or of its parent if it is just "results".
	Name   string
	root   string
	videos []Entry
	found  map[string][]string // paths, by the video's name in lower case
}

// FindResults fails if the tree has masks for none of the videos.
func FindResults(root string, videos []Entry) (*Results, error) {
	if _, err := os.ReadDir(root); err != nil {
		return nil, err
	}
	whole, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(filepath.Base(whole), "results") {
		whole = filepath.Dir(whole)
	}
	r := &Results{Name: filepath.Base(whole), root: root, videos: videos, found: map[string][]string{}}
	r.search(root, resultsDepth)
	if len(r.found) == 0 {
		return nil, fmt.Errorf("%s has masks for none of the videos; those of %s belong in %s",
			root, videos[0].Name, filepath.Join(root, videos[0].Category, videos[0].Name))
	}
	return r, nil
}

func (r *Results) search(dir string, depth int) {
	entries, _ := os.ReadDir(dir) // a video in an unreadable folder fails as missing
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, entry.Name())
		folder := isFolder(entry, path)
		if name[0] == '.' || !folder && !mayBeVideo(name) {
			continue
		}
		if len(r.named(name)) == 0 {
			name = strings.TrimSuffix(name, filepath.Ext(name))
		}
		if len(r.named(name)) > 0 && (!folder || holdsMasks(path)) {
			r.found[name] = append(r.found[name], path)
		} else if folder && depth > 1 {
			r.search(path, depth-1)
		}
	}
}

// named lists the videos of that name.
func (r *Results) named(name string) []Entry {
	return slices.DeleteFunc(slices.Clone(r.videos), func(e Entry) bool { return !strings.EqualFold(e.Name, name) })
}

func holdsMasks(dir string) bool {
	pictures, err := numbered.List(dir)
	return len(pictures) > 0 || err != nil || MasksIn(dir) != dir // scoring names the error
}

// Masks returns the folder or the video that has a video's masks. Their
// category matters only where the name leaves a doubt.
func (r *Results) Masks(video Entry) (string, error) {
	paths := r.found[strings.ToLower(video.Name)]
	inCategory := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !strings.EqualFold(filepath.Base(filepath.Dir(path)), video.Category)
	})
	if len(inCategory) > 0 || len(r.named(video.Name)) > 1 {
		paths = inCategory
	}
	switch len(paths) {
	case 0:
		return "", fmt.Errorf("%s has no masks for %s/%s", r.root, video.Category, video.Name)
	case 1:
		return MasksIn(paths[0]), nil
	}
	return "", fmt.Errorf("both %s and %s could be its masks", paths[0], paths[1])
}

// MasksIn returns the masks in the output folder of a run, or else the path itself.
func MasksIn(path string) string {
	for _, name := range []string{"masks", "masks.mkv"} {
		if _, err := os.Stat(filepath.Join(path, name)); err == nil {
			return filepath.Join(path, name)
		}
	}
	return path
}
