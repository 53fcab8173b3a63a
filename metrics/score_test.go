package metrics

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

// A tree maps paths to text or pictures; nil leaves a file out.
type tree map[string]any

func (files tree) write(t *testing.T) string {
	root := t.TempDir()
	for name, content := range files {
		var data bytes.Buffer
		var err error
		switch content := content.(type) {
		case nil:
			continue
		case string:
			data.WriteString(content)
		case image.Image:
			if filepath.Ext(name) == ".bmp" {
				err = bmp.Encode(&data, content)
			} else {
				err = png.Encode(&data, content)
			}
		}
		path := filepath.Join(root, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func row(pix ...byte) *image.Gray {
	return &image.Gray{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix), 1)}
}

// paint redraws a row of 0 and 255 in two colours, on the given kind of picture.
func paint[M interface{ Set(int, int, color.Color) }](canvas func(image.Rectangle) M, from *image.Gray, off, on color.Color) M {
	m := canvas(from.Rect)
	for x, v := range from.Pix {
		m.Set(x, 0, map[byte]color.Color{0: off, 255: on}[v])
	}
	return m
}

func whiteFirst(r image.Rectangle) *image.Paletted {
	return image.NewPaletted(r, color.Palette{color.White, color.Black})
}

var (
	truth1, mask1 = row(255, 255, 0, 0, 0), row(255, 0, 0, 0, 0)
	truth2, mask2 = row(0, 0, 255, 255, 255), row(255, 255, 255, 255, 255)
	clean         = Counts{TP: 4, FP: 2, FN: 1, TN: 3}
	red           = color.RGBA{128, 0, 0, 255}
)

const (
	gt1, gt2   = "v/groundtruth/gt000001.png", "v/groundtruth/gt000002.png"
	bin1, bin2 = "m/bin000001.png", "m/bin000002.png"
	timeRange  = "v/temporalROI.txt"
)

// scoreCopy scores the clean video above after some changes to its files.
func scoreCopy(t *testing.T, changes tree, truthDir string) (Score, error) {
	files := tree{gt1: truth1, gt2: truth2, bin1: mask1, bin2: mask2}
	maps.Copy(files, changes)
	root := files.write(t)
	truth, err := OpenTruth(filepath.Join(root, truthDir))
	if err != nil {
		return Score{}, err
	}
	return truth.Score(t.Context(), filepath.Join(root, "m"), 0)
}

func TestUntidyCopiesScoreAsTheCleanOne(t *testing.T) {
	for name, changes := range map[string]tree{
		"clean":            {},
		"other names":      {gt1: nil, gt2: nil, "v/GT/frame_1.PNG": truth1, "v/GT/frame_2.PNG": truth2},
		"stray files":      {"v/groundtruth/Thumbs.db": "x", "v/groundtruth/._gt000001.png": "x", "v/ROI.jpg": "x"},
		"BMP":              {gt1: nil, gt2: nil, "v/groundtruth/1.bmp": truth1, "v/groundtruth/2.bmp": paint(image.NewRGBA, truth2, black, color.White)},
		"0 and 1":          {gt1: row(1, 1, 0, 0, 0), gt2: row(0, 0, 1, 1, 1), bin1: row(1, 0, 0, 0, 0), bin2: row(1, 1, 1, 1, 1)},
		"OpenCV's shadows": {bin1: row(255, 127, 127, 0, 0)},
		"shadows alone":    {bin1: row(127, 127, 127, 127, 127), gt1: row(255, 170, 0, 0, 0), "v/groundtruth/gt000003.png": row(255), "m/bin000003.png": row(255)},
		"0 and 127":        {bin1: row(127, 0, 0, 0, 0), bin2: row(127, 127, 127, 127, 127)},
		"palette":          {gt1: paint(whiteFirst, truth1, black, color.White), bin1: paint(whiteFirst, mask1, black, color.White)},
		"red":              {gt1: paint(image.NewRGBA, truth1, black, red), gt2: paint(image.NewRGBA, truth2, black, red)},
		"on transparent":   {gt1: paint(image.NewNRGBA, truth1, color.NRGBA{R: 9}, color.White)},
		"16 bits":          {gt1: paint(image.NewGray16, truth1, black, color.White), gt2: paint(image.NewGray16, truth2, black, color.Gray16{255})},
		"16 bits, 0 and 1": {gt1: paint(image.NewGray16, truth1, black, color.Gray16{1}), gt2: row(0, 0, 1, 1, 1)},
		"sparse truth":     {gt2: nil, "v/groundtruth/gt000004.png": truth2, bin2: "not read", "m/bin000004.png": mask2, timeRange: "1 4"},
		"range":            {"v/groundtruth/gt000000.png": "not read", "v/groundtruth/gt000003.png": "not read", timeRange: "1 2"},
		"range too long":   {timeRange: "1 9000"},
		"BOM and CRLF":     {timeRange: "\ufeff1\t2\r\n\r\n"},
		"UTF-16":           {timeRange: "\xff\xfe1\x00 \x002\x00\r\x00\n\x00"},
		"white region":     {"v/ROI.bmp": row(255, 255)},
		"all from 0":       {gt2: nil, bin2: nil, "v/groundtruth/gt000000.png": truth2, "m/bin000000.png": mask2, "v/input.mp4": ""},
		"truth from 0 beside a video": {
			"v/groundtruth/gt000000.png": truth1, gt1: truth2, gt2: "not read", "v/input.mp4": "", timeRange: "0 1",
		},
	} {
		if score, err := scoreCopy(t, changes, "v"); err != nil || score.Counts != clean {
			t.Errorf("%s: got %+v, %v; want %+v", name, score.Counts, err, clean)
		}
	}
}

func TestRegionLabelsAndFrames(t *testing.T) {
	changes := tree{gt1: row(255, 170, 85, 0, 0), gt2: row(50, 0, 255, 255, 255), "v/ROI.bmp": row(255, 1, 255, 0, 0)}
	for _, dir := range []string{"v", "v/groundtruth"} {
		score, err := scoreCopy(t, changes, dir)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range []Counts{{TP: 1}, {TP: 1, FP: 2, ShadowErrors: 1}} {
			if got := score.Frames[i]; got.Number != i+1 || got.Counts != want {
				t.Errorf("%s: got %+v, want %+v", dir, got, want)
			}
		}
	}
}

func TestWhatCannotBeScoredIsNamed(t *testing.T) {
	for want, changes := range map[string]tree{
		"no mask for frame 2":             {bin2: nil},
		"no mask for frame 0":             {"v/groundtruth/gt000000.png": truth1, "v/input/in000000.jpg": ""},
		"no numbered masks":               {bin1: nil, bin2: nil, "m/notes.txt": ""},
		"no numbered truth":               {gt1: nil, gt2: nil, "v/input.mp4": ""},
		"bin000002.png is 1x1 but":        {bin2: row(0)},
		"bin000002.png: image: unknown":   {bin2: "text"},
		"both value 126 and value 255":    {bin1: row(255, 126, 0, 0, 0)},
		"gt000001.png has value 1 but":    {gt1: row(1, 1, 0, 0, 0)},
		"both value 128 and value 255":    {gt1: row(255, 128, 0, 0, 0)},
		"has colour #800000 but":          {gt1: paint(image.NewRGBA, truth1, black, red)},
		"both black and transparent":      {gt1: paint(image.NewRGBA, truth1, transparent, black)},
		"ROI.bmp is 2x1 but the truth is": {"v/ROI.bmp": row(255, 0)},
		"nothing to score":                {"v/ROI.bmp": row(0, 0, 0, 0, 0)},
		`found "1 2 3"`:                   {timeRange: "1 2 3"},
		`found ""`:                        {timeRange: ""},
		"no truth from frame 2 to 1":      {timeRange: "2 1"},
	} {
		if _, err := scoreCopy(t, changes, "v"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestScoreStopsWhenCancelled(t *testing.T) {
	root := tree{gt1: truth1, bin1: mask1}.write(t)
	truth, err := OpenTruth(filepath.Join(root, "v"))
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := truth.Score(ctx, filepath.Join(root, "m"), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
