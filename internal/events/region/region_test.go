package region

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// sketch draws on a frame of 4 by 4, and returns its rows as text.
func sketch(regions, ignored []string) string {
	watched, err := Draw(regions, ignored, 4, 4)
	if err != nil {
		return err.Error()
	}
	var rows []byte
	for i, v := range watched {
		if i%4 == 0 && i > 0 {
			rows = append(rows, ' ')
		}
		rows = append(rows, map[byte]byte{0: '.', 255: '#'}[v])
	}
	return string(rows)
}

// corner saves a picture whose top left quarter has another colour.
func corner(t *testing.T, width, height int, inside, outside color.Color) string {
	t.Helper()
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y := i%width, i/width
		picture.Set(x, y, map[bool]color.Color{true: inside, false: outside}[x < width/2 && y < height/2])
	}
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "1,2 3.png")
	if png.Encode(&file, picture) != nil || os.WriteFile(path, file.Bytes(), 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	return path
}

func TestShapes(t *testing.T) {
	const quarter = "##.. ##.. .... ...."
	one := func(shape string) []string { return []string{shape} }
	for _, c := range []struct {
		regions, ignored []string
		want             string
	}{
		{one("2,2 0,0"), nil, quarter},
		{one("(0, 0); (50%, 50%)"), nil, quarter},
		{one("-9,-9 2,-9 2,2 -9,2 -9,-9"), nil, quarter},
		{one("0,0 4.2,0 0,4.2"), nil, "#### ###. ##.. #..."},
		{one("0,0 1,0 1,3 3,3 3,0 4,0 4,4 0,4"), nil, "#..# #..# #..# ####"},
		{[]string{"0,0 3,3", "2,2 4,4"}, one("1,1 2,2"), "###. #.#. #### ..##"},
		{nil, []string{"0,0 4,1", "0,0 1,4"}, ".... .### .### .###"},
		{one(corner(t, 4, 4, color.White, color.Black)), nil, quarter},
		{one(corner(t, 40, 40, color.Gray{1}, color.Black)), nil, quarter},
		{one(corner(t, 2, 2, color.RGBA{0, 0, 255, 255}, color.Gray{9})), nil, quarter},
		{one(corner(t, 4, 4, color.Black, color.Transparent)), nil, quarter},
		{nil, one(corner(t, 4, 4, color.Black, color.White)), quarter},

		{one("1,2 3"), nil, `region is "1,2 3": it has 3 numbers`},
		{one("0,0 1,1"), one(""), `ignore is "": it needs two corners`},
		{one("1,2 3,4-5"), nil, `"4-5" is not a number`},
		{one("5,5 9,9"), nil, "covers no pixel of the 4x4 frames"},
		{one("0,0 1,1 2,2"), nil, "covers no pixel"},
		{one("0,0 1,1"), one("0,0 2,2"), "leaves nothing"},
		{one("missing.png"), nil, "nor a picture: no such file"},
		{one("region_test.go"), nil, "not a PNG"},
		{one(corner(t, 8, 4, color.White, color.Black)), nil, "8x4, which is not the shape"},
		{one(corner(t, 4, 4, color.Black, color.Black)), nil, "covers no pixel"},
	} {
		if got := sketch(c.regions, c.ignored); !strings.Contains(got, c.want) {
			t.Errorf("%q less %q: got %q, want %q", c.regions, c.ignored, got, c.want)
		}
	}
}

// A polygon that is accepted splits the frame in two: as a region it keeps just
// what it removes when ignored.
func FuzzPolygon(f *testing.F) {
	for _, seed := range []string{"1,1 5,2 3,6", "0,0 50%,100%", "-1000000,3 1000000,4 2,.5", "1,1 1,1 1,1", "%,+ -,."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !isPolygon(text) {
			_, _ = parsePolygon(text) // it must only not panic
			return
		}
		shape := []string{text}
		inside, err := Draw(shape, nil, 9, 7)
		if err != nil {
			return
		}
		outside, err := Draw(nil, shape, 9, 7)
		if err != nil {
			outside = make([]byte, len(inside))
		}
		for i := range inside {
			if inside[i]^outside[i] != 255 || Validate(shape, nil) != nil {
				t.Fatalf("%q: pixel %d is %d and %d", text, i, inside[i], outside[i])
			}
		}
	})
}
