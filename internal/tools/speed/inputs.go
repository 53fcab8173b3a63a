package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
)

// A shape is the size of a video, or of the matrix that its frames make.
type shape struct{ width, height, frames int }

// cached returns the path of an input, which create makes the first time.
func cached(name string, create func(draft string)) string {
	path, draft := filepath.Join(home, name), filepath.Join(home, "draft"+filepath.Ext(name))
	if _, err := os.Stat(path); err != nil {
		log.Println("making", path)
		check(cmp.Or(os.RemoveAll(draft), os.MkdirAll(filepath.Dir(path), 0o755)))
		create(draft)
		check(os.Rename(draft, path))
	}
	return path
}

// scene is a labelled video of 320x240.
func scene(name string) string {
	return cached("scenes/"+name, func(draft string) { execute("go", "run", "./samples/generate", "-o", draft, name) })
}

// video is a scene, enlarged and repeated to fill a shape, as H.264.
func video(v shape) string {
	pictures := filepath.Join(scene("shadows"), "input", "in%06d.png")
	return cached(fmt.Sprintf("%dx%dx%d.mp4", v.width, v.height, v.frames), func(draft string) {
		execute("ffmpeg", "-nostdin", "-loop", "1", "-i", pictures, "-frames:v", strconv.Itoa(v.frames),
			"-s", fmt.Sprintf("%dx%d", v.width, v.height), "-pix_fmt", "yuv420p", "-c:v", "libx264", "-preset", "veryfast", draft)
	})
}

// videos are the user's or, without any, those of the given shapes.
func (s *suite) videos(shapes ...shape) (paths []string) {
	if len(s.ownVideos) > 0 {
		return s.ownVideos
	}
	for _, v := range shapes {
		paths = append(paths, video(v))
	}
	return paths
}

func (s *suite) dataset() string {
	if s.ownDataset != "" {
		return s.ownDataset
	}
	scene("sway")
	return filepath.Dir(scene("shadows"))
}

// matrix stores the start of the first video as an .npy file. It is not cached, since that video varies.
func (s *suite) matrix(m shape) string {
	execute(s.peer("pictures.py", "matrix", s.videos(small)[0], strconv.Itoa(m.width), strconv.Itoa(m.height), strconv.Itoa(m.frames), matrixFile)...)
	return matrixFile
}

func (s *suite) peer(script string, args ...string) []string {
	return append([]string{s.python, filepath.Join("internal/tools/speed/peers", script)}, args...)
}
