package numbered

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func folder(t *testing.T, names string) string {
	t.Helper()
	dir := t.TempDir()
	for name := range strings.FieldsSeq(names) {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestList(t *testing.T) {
	for names, want := range map[string][]int{
		"1.jpg 10.jpg 2.JPG":                               {1, 2, 10},
		"in000000.png in000007.png":                        {0, 7},
		"in1.jpg ._in1.jpg Thumbs.db ROI.bmp notes2.txt":   {1},
		"cam2_010_x264.png cam2_009_x264.png":              {9, 10},
		"CAVIAR1_000004.png":                               {4},
		"bin999999.png bin1000000.png 20270102120000.tiff": {999999, 1000000, 20270102120000},
		"": nil,
	} {
		files, err := List(folder(t, names))
		var got []int
		for _, file := range files {
			got = append(got, file.Number)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v; want %v", names, got, err, want)
		}
	}
}

func TestListRefusesAmbiguousNumbers(t *testing.T) {
	for names, want := range map[string]string{
		"a1.jpg b01.png":              "a1.jpg and b01.png are both picture 1",
		"1.jpg 1.png":                 "both picture 1",
		"99999999999999999999999.jpg": "too large",
	} {
		if _, err := List(folder(t, names)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", names, err, want)
		}
	}
}
