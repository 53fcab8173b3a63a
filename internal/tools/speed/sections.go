package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bgsplit/bgsplit/internal/dataset/labelled"
	"github.com/bgsplit/bgsplit/metrics"
)

// A section is one table.
type section struct {
	name, title string
	run         func(*suite)
	slow        bool // printed only on request
}

var (
	small, medium = shape{320, 240, 1500}, shape{768, 576, 500}
	allSizes      = []shape{small, medium, {1920, 1080, 150}, {3840, 2160, 75}}
)

var sections = []section{
	{name: "run", title: "the default run, and the floor under it", run: onVideos(allSizes, func(video string) []entrant {
		return []entrant{
			run(video, "--save masks"), run(video, ""),
			{name: "decoding alone", command: []string{home + "/floor", video}},
			{name: "decoding and writing masks", command: []string{home + "/floor", video, scratch}},
		}
	})},
	{name: "apply", title: "frames in memory to masks", run: (*suite).apply},
	{name: "methods", title: "the main solvers on video", run: runsWith("--save masks --method ", "altproj", "gd", "pcp", "nonconvex")},
	{name: "other-methods", title: "the other solvers on video", run: runsWith("--save masks --method ", "apg", "irnn", "fw", "normc", "decolor")},
	{name: "paths", title: "the narrower vector paths", run: onVideos([]shape{medium}, func(video string) []entrant {
		return []entrant{onPath("avx2", run(video, "--save masks")), onPath("go", run(video, "--save masks"))}
	})},
	{name: "outputs", title: "the video outputs", run: runsWith("--save ", "background", "foreground", "overlay", "clips")},
	{name: "decompose", title: "solve time", run: onMatrices(shape{80, 60, 50}, shape{320, 240, 200})},
	{name: "large", title: "solve time on a large matrix", run: onMatrices(shape{960, 800, 200}), slow: true},
	{name: "other-solvers", title: "solve time", run: (*suite).otherSolvers},
	{name: "score", title: "scoring masks", run: (*suite).score},
	{name: "bench", title: "running and scoring a data set", run: (*suite).bench},
	{name: "batch", title: "many short files", run: (*suite).batch},
	{name: "start", title: "start-up", run: (*suite).start},
}

func (s *suite) mog2(videos ...string) entrant {
	return entrant{name: "MOG2", command: append(s.peer("mog2.py", scratch), videos...)}
}

func run(video, flags string) entrant {
	command := append([]string{bgsplit, "run", video, "-o", scratch}, strings.Fields(flags)...)
	return entrant{strings.TrimSpace("run " + flags), command, func(l *lap) {
		var summary struct{ Seconds map[string]float64 }
		check(json.Unmarshal(must(os.ReadFile(scratch+"/run.json")), &summary))
		stage := summary.Seconds
		l.details = fmt.Sprintf("survey %.2f, decode %.2f, separate %.2f, write %.2f", stage["survey"], stage["decode"], stage["separate"], stage["write"])
	}}
}

func onPath(path string, e entrant) entrant {
	setting := "BGSPLIT_VECTOR=" + path
	return entrant{setting + " " + e.name, append([]string{"env", setting}, e.command...), e.explain}
}

func onVideos(shapes []shape, entrants func(video string) []entrant) func(*suite) {
	return func(s *suite) {
		for _, video := range s.videos(shapes...) {
			s.race(filepath.Base(video), append([]entrant{s.mog2(video)}, entrants(video)...)...)
		}
	}
}

func runsWith(flag string, values ...string) func(*suite) {
	return onVideos([]shape{medium}, func(video string) (entrants []entrant) {
		for _, value := range values {
			entrants = append(entrants, run(video, flag+value))
		}
		return entrants
	})
}

// apply times only the calls, from a new subtractor to the last mask.
func (s *suite) apply() {
	const raw = home + "/frames.bgr"
	defer os.Remove(raw)
	for _, video := range s.videos(small, medium, shape{1920, 1080, 300}) {
		var width, height string
		var count float64
		must(fmt.Sscan(string(execute(s.peer("apply.py", "store", video, raw)...).stdout), &width, &height, &count))
		timed := func(name string, command ...string) entrant {
			return entrant{name, command, func(l *lap) {
				must(fmt.Sscan(string(l.stdout), &l.seconds))
				l.details = fmt.Sprintf("%.2f ms a frame", 1000*l.seconds/count)
			}}
		}
		s.race(filepath.Base(video),
			timed("MOG2's apply", s.peer("apply.py", "mog2", raw, width, height)...),
			timed("Python, apply", s.peer("apply.py", "bgsplit", raw, width, height)...),
			timed("Go, Apply", home+"/apply", raw, width, height, "1"),
			timed("Go, ApplyAll of 8", home+"/apply", raw, width, height, "8"))
	}
}

const tolerance, rank = "1e-3", "2"

func onMatrices(shapes ...shape) func(*suite) {
	return func(s *suite) {
		for _, size := range shapes {
			m := s.matrix(size)
			for _, solve := range []struct{ method, limit string }{{"pcp", "100"}, {"altproj", "50"}, {"gd", "30"}} {
				flags := []string{"--method", solve.method, "--tol", tolerance, "--max-iter", solve.limit}
				if solve.method != "pcp" { // for which it would be a cap, that the peer does not have
					flags = append(flags, "--rank", rank)
				}
				s.race(size.asMatrix()+", "+solve.method,
					s.solver("NumPy", m, s.peer("rpca.py", solve.method, m, scratch+"/L.npy", tolerance, rank, solve.limit)),
					s.solver("decompose", m, append([]string{bgsplit, "decompose", m, "-o", scratch}, flags...)),
					s.solver("Go without cgo", m, slices.Concat([]string{home + "/solve"}, flags, []string{m})))
			}
		}
	}
}

func (s *suite) otherSolvers() {
	size := shape{320, 240, 200}
	m := s.matrix(size)
	var entrants []entrant
	for _, method := range []string{"pcp", "nonconvex", "apg", "irnn", "fw", "altproj", "normc", "decolor"} {
		entrants = append(entrants, s.solver(method, m, []string{bgsplit, "decompose", m, "-o", scratch, "--method", method,
			"--tol", tolerance, "--max-rank", "10", "--max-iter", "100", "--frame-width", strconv.Itoa(size.width)}))
	}
	s.race(size.asMatrix()+", rank up to 10", entrants...)
}

func (m shape) asMatrix() string { return fmt.Sprintf("%d x %d", m.width*m.height, m.frames) }

// solver is timed by the solve that it reports, and judged by the L that it writes, if any.
func (s *suite) solver(name, m string, command []string) entrant {
	var objective string // the same in every lap
	return entrant{name, command, func(l *lap) {
		var solve struct{ Seconds, Iterations, Residual float64 }
		check(json.Unmarshal(l.stdout, &solve))
		if _, err := os.Stat(scratch + "/L.npy"); err == nil && objective == "" {
			objective = ", PCP objective " + strings.TrimSpace(string(execute(s.peer("rpca.py", "objective", m, scratch+"/L.npy")...).stdout))
		}
		l.details = fmt.Sprintf("process %.2f s, %.0f iterations, residual %.1e%s", l.seconds, solve.Iterations, solve.Residual, objective)
		l.seconds = solve.Seconds
	}}
}

// score takes the video with the most labelled frames.
func (s *suite) score() {
	var truth, masks string
	var pictures []string
	results := home + "/results"
	execute(bgsplit, "bench", s.dataset(), "-o", results, "--overwrite")
	for _, entry := range must(labelled.Find(s.dataset())) {
		dir := filepath.Join(results, "results", entry.Category, entry.Name)
		if frames := must(must(metrics.OpenTruth(entry.Dir)).Score(context.Background(), dir, 1)).Frames; 2*len(frames) > len(pictures) {
			truth, masks, pictures = entry.Dir, dir, nil
			for _, frame := range frames {
				pictures = append(pictures, frame.MaskPath, frame.TruthPath)
			}
		}
	}
	s.race(fmt.Sprintf("%s, %d pictures", filepath.Base(truth), len(pictures)),
		entrant{name: "cv2.imread", command: append(s.peer("pictures.py", "read"), pictures...), explain: func(l *lap) {
			l.details = "of which reading " + strings.TrimSpace(string(l.stdout))
		}},
		entrant{name: "score", command: []string{bgsplit, "score", masks, truth}})
}

func (s *suite) bench() {
	var inputs []string
	for _, entry := range must(labelled.Find(s.dataset())) {
		input := must(must(labelled.Open(entry.Dir)).Input())
		if first, _ := filepath.Glob(filepath.Join(input, "in000001.*")); len(first) > 0 {
			input = filepath.Join(input, "in%06d"+filepath.Ext(first[0])) // as OpenCV names a series
		}
		inputs = append(inputs, input)
	}
	s.race(fmt.Sprintf("%d videos", len(inputs)), s.mog2(inputs...),
		entrant{name: "bench", command: []string{bgsplit, "bench", s.dataset(), "-o", scratch}})
}

func (s *suite) batch() {
	const files = 20
	clip := must(os.ReadFile(video(shape{320, 240, 100})))
	dir := cached("short", func(draft string) {
		check(os.Mkdir(draft, 0o755))
		for i := range files {
			check(os.WriteFile(filepath.Join(draft, strconv.Itoa(i)+".mp4"), clip, 0o644))
		}
	})
	s.race(fmt.Sprintf("%d of 320x240x100", files), s.mog2(must(filepath.Glob(dir+"/*"))...),
		entrant{name: "batch", command: []string{bgsplit, "batch", dir, "-o", scratch}},
		entrant{name: "batch --save masks", command: []string{bgsplit, "batch", dir, "-o", scratch, "--save", "masks"}})
}

func (s *suite) start() {
	s.race("none", entrant{name: "import cv2", command: s.peer("pictures.py", "read")}, entrant{name: "methods", command: []string{bgsplit, "methods"}})
	clip := video(shape{320, 240, 1})
	s.race("one frame", s.mog2(clip), run(clip, "--save masks"))
}
