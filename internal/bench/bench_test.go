package bench

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bgsplit/bgsplit/internal/dataset/labelled"
	"github.com/bgsplit/bgsplit/metrics"
)

// writeBar writes a picture of 64x16 that is white from one column up to another.
func writeBar(t *testing.T, path string, from, to int) {
	picture := image.NewGray(image.Rect(0, 0, 64, 16))
	for i := range picture.Pix {
		if x := i % 64; from <= x && x < to {
			picture.Pix[i] = 255
		}
	}
	var file bytes.Buffer
	if err := errors.Join(png.Encode(&file, picture), os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// copying takes the input pictures for masks, so that a test sets its own scores.
var copying = Method{Name: "copy", Run: func(_ context.Context, input, masks string) (Run, error) {
	return Run{Frames: 4}, os.CopyFS(masks, os.DirFS(input))
}}

var failing = Method{Name: "never:works", Run: func(context.Context, string, string) (Run, error) {
	return Run{}, errors.New("out of order")
}}

// newBenchmark makes videos of four frames, numbered with gaps. In each the
// last frame's mask is shifted against the truth, which gives F = 1 - shift/128.
func newBenchmark(t *testing.T, shifts map[string]int, methods ...Method) Benchmark {
	root := t.TempDir()
	for name, shift := range shifts {
		for number, by := range map[int]int{0: 0, 3: 0, 4: 0, 9: shift} {
			writeBar(t, filepath.Join(root, name, "groundtruth", fmt.Sprintf("gt%d.png", number)), 0, 32)
			writeBar(t, filepath.Join(root, name, "input", fmt.Sprintf("in%d.png", number)), by, 32+by)
		}
	}
	videos, err := labelled.Find(root)
	if err != nil {
		t.Fatal(err)
	}
	return Benchmark{Dataset: root, Videos: videos, Methods: methods, Dir: t.TempDir(), OnTrial: func(*Trial) {}}
}

// run returns the scores, and each output by name.
func run(t *testing.T, b Benchmark) (*Scores, map[string]string) {
	scores, err := b.Run(t.Context())
	var printed strings.Builder
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(scores.Save(b.Dir), scores.Print(&printed)); err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{"terminal": printed.String()}
	for _, name := range []string{"scores.json", "scores.csv", "report.html"} {
		file, err := os.ReadFile(filepath.Join(b.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		outputs[name] = string(file)
	}
	return scores, outputs
}

func TestOverallIsTheMeanOfCategoriesAndFailuresShow(t *testing.T) {
	b := newBenchmark(t, map[string]int{"one/a": 0, "one/bad": 0, "one/c": 16, "two/d": 32}, copying, failing)
	writeBar(t, filepath.Join(b.Dataset, "one/bad/groundtruth/gt10.png"), 0, 1)
	scores, outputs := run(t, b)

	overall := scores.Methods[0].Overall
	if want := ((1+0.875)/2 + 0.75) / 2; math.Abs(overall.Figures.FMeasure-want) > 1e-12 || overall.Scored != 3 || overall.Failed != 1 {
		t.Errorf("got %+v, %+v; want F = %g", overall, overall.Figures, want)
	}
	if none := scores.Methods[1].Overall; none.Figures != nil || none.Failed != 4 {
		t.Errorf("a method that always fails got %+v", none)
	}
	for name, text := range outputs {
		for _, want := range []string{"no mask for frame 10", "out of order", "0.843"} {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
	}
	if !strings.Contains(outputs["terminal"], "only 3 of 4 videos") {
		t.Errorf("the mean does not say what it leaves out:\n%s", outputs["terminal"])
	}
}

func TestNamesStayText(t *testing.T) {
	_, outputs := run(t, newBenchmark(t, map[string]int{"007/=1+1,\"<b>x\x1b": 8}, copying))
	records, err := csv.NewReader(strings.NewReader(outputs["scores.csv"])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := records[2][2:5], []string{"video", "'007", `'=1+1,"<b>x`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for name, want := range map[string]string{"": "", "March-1": "'March-1", "TRUE": "'TRUE", "market1": "market1", "étang": "étang"} {
		if got := asText(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if page := outputs["report.html"]; strings.Contains(page, "<b>x") || strings.Contains(page, "ZgotmplZ") {
		t.Error("the report does not escape its text properly")
	}
	if strings.Contains(outputs["terminal"], "\x1b") {
		t.Error("a control character reached the terminal")
	}
}

func TestTheWorstFrameIsDrawnOverItsOwnInput(t *testing.T) {
	b := newBenchmark(t, map[string]int{"one/a": 16}, copying)
	// Other programs have masks for the scored frames alone, or in a video without numbers.
	folder, video := t.TempDir(), t.TempDir()
	writeBar(t, filepath.Join(folder, "a/9.png"), 16, 48)
	input := filepath.Join(b.Dataset, "one/a/input/*.png")
	if err := errors.Join(
		os.WriteFile(filepath.Join(b.Dataset, "one/a/temporalROI.txt"), []byte("9 9"), 0o666),
		exec.Command("ffmpeg", "-pattern_type", "glob", "-i", input, "-c:v", "ffv1", filepath.Join(video, "a.mkv")).Run(),
	); err != nil {
		t.Fatal(err)
	}
	for _, tree := range []string{folder, video} {
		results, err := labelled.FindResults(tree, b.Videos)
		if err != nil {
			t.Fatal(err)
		}
		b.Methods = append(b.Methods, Method{Name: tree, Results: results})
	}
	scores, _ := run(t, b)
	worst := scores.trials[0].worst
	for _, trial := range scores.trials[1:] {
		if len(trial.worst) != 1 || !bytes.Equal(trial.worst[0].JPEG, worst[0].JPEG) {
			t.Errorf("%s has another picture of the same errors: %v", trial.Method, trial.Err)
		}
	}
	if len(worst) != 1 || worst[0].Number != 9 {
		t.Fatalf("got %d frames, want frame 9 alone", len(worst))
	}
	picture, err := jpeg.Decode(bytes.NewReader(worst[0].JPEG))
	if err != nil {
		t.Fatal(err)
	}
	// Blue over black, green over white, orange over white, and black.
	for x, want := range map[int][3]int{8: {17, 101, 215}, 24: {201, 246, 218}, 40: {255, 133, 40}, 56: {}} {
		c := color.RGBAModel.Convert(picture.At(x, 8)).(color.RGBA)
		for i, got := range []uint8{c.R, c.G, c.B} {
			if math.Abs(float64(int(got)-want[i])) > 8 {
				t.Errorf("column %d: got %v, want %v", x, c, want)
			}
		}
	}
}

func TestWorstFramesAreApart(t *testing.T) {
	all := make([]metrics.Frame, 100)
	for i := range all {
		all[i].Number = i
	}
	all[10].FN, all[50].FP, all[51].FP, all[70].FN, all[90].FP = 7, 8, 9, 1, 2
	var got []int
	for _, frame := range worstFrames(all) {
		got = append(got, frame.Number)
	}
	if want := []int{10, 51, 90}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCurveBreaksWhereFHasNoValue(t *testing.T) {
	var all []metrics.Frame
	for i, c := range []metrics.Counts{{TP: 1}, {TP: 1, FP: 2}, {TN: 9}, {FP: 1}, {TP: 1}} {
		all = append(all, metrics.Frame{Number: 10 + i, Counts: c})
	}
	if got, want := curve(all), "M0.0 0.0h0L250.0 50.0M750.0 100.0h0L1000.0 0.0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCancellingIsNotAFailedVideo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := newBenchmark(t, map[string]int{"one/a": 0}, copying).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
