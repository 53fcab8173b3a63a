// Package labelled finds labelled videos, and their parts, in CDnet's layout,
// and their masks in a tree of results, whatever the case of the names.
package labelled

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

var (
	truthNames = []string{"groundtruth", "ground_truth", "ground-truth", "gt"}
	// Files that keep a video company under its name.
	sidecars = []string{".txt", ".json", ".xml", ".csv", ".srt", ".log", ".md5", ".zip", ".html"}
)

// A Video holds the paths of a labelled video's parts.
type Video struct {
	Dir string
	// Truth is the folder of truth pictures: Dir itself, if it has no other.
	Truth string
	// Region and Range are ROI.bmp and temporalROI.txt, or empty.
	Region, Range string

	pictures string   // the input folder
	files    []string // input videos
	folders  []string // names of the folders inside, and of links to folders
}

// Open looks into a video's folder, which may be named by its truth folder.
func Open(dir string) (Video, error) {
	dir = filepath.Clean(dir)
	v, err := survey(dir)
	if err != nil || v.Truth != dir {
		return v, err
	}
	whole, err := filepath.Abs(dir)
	if err != nil || !slices.Contains(truthNames, strings.ToLower(filepath.Base(whole))) || v.Range+v.Region != "" {
		return v, err
	}
	v, err = survey(filepath.Join(dir, ".."))
	v.Truth = dir
	return v, err
}

func survey(dir string) (Video, error) {
	entries, err := os.ReadDir(dir)
	v := Video{Dir: dir, Truth: dir}
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, entry.Name())
		if name[0] != '.' && isFolder(entry, path) {
			v.folders = append(v.folders, entry.Name())
		}
		switch ext := filepath.Ext(name); {
		case name == truthNames[0], v.Truth == dir && slices.Contains(truthNames, name):
			v.Truth = path
		case name == "roi.bmp", name == "roi.png" && v.Region == "":
			v.Region = path
		case name == "temporalroi.txt":
			v.Range = path
		case name == "input":
			v.pictures = path
		case name == "input"+ext && mayBeVideo(name):
			v.files = append(v.files, path)
		}
	}
	return v, err
}

func mayBeVideo(name string) bool {
	return !numbered.IsPicture(name) && !slices.Contains(sidecars, strings.ToLower(filepath.Ext(name)))
}

func isFolder(entry os.DirEntry, path string) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// FromFile reports whether the frames are in a video file, and so have no
// numbers of their own.
func (v Video) FromFile() bool { return v.pictures == "" && len(v.files) > 0 }

// Input is the folder of pictures or, without one, the video file.
func (v Video) Input() (string, error) {
	switch {
	case v.pictures != "":
		return v.pictures, nil
	case len(v.files) == 0:
		return "", fmt.Errorf("%s has neither an input folder nor an input.<ext> video", v.Dir)
	case len(v.files) > 1:
		return "", fmt.Errorf("%s has both %s and %s; keep one", v.Dir, filepath.Base(v.files[0]), filepath.Base(v.files[1]))
	}
	return v.files[0], nil
}
