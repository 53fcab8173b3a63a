package frames

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/tiff"
)

func encoded(t *testing.T, name string, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	err := map[string]func(io.Writer, image.Image) error{
		".png": png.Encode,
		".jpg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		".tif": func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) },
	}[strings.ToLower(filepath.Ext(name))](&file, picture)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func folderOf(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func flat(width int, colour color.Color) image.Image {
	return image.NewPaletted(image.Rect(0, 0, width, 24), color.Palette{colour})
}

func numbers(frames []Frame) (found []int) {
	for _, frame := range frames {
		found = append(found, frame.Number)
	}
	return found
}

func TestUntidyFolder(t *testing.T) {
	grey := image.NewGray(image.Rect(0, 0, 40, 24))
	grey.Pix[0] = 77
	r := readAll(t, folderOf(t, map[string][]byte{
		"1.png":     encoded(t, "1.png", flat(40, color.RGBA{10, 20, 30, 255})),
		"2.JPG":     encoded(t, "2.JPG", flat(40, color.White)),
		"10.png":    encoded(t, "10.png", grey),
		"11.png":    encoded(t, "11.png", flat(40, color.NRGBA{1, 2, 3, 128})),
		"._1.png":   []byte("resource fork"),
		"Thumbs.db": []byte("thumbnails"),
	}), 4)
	if !slices.Equal(numbers(r.frames), []int{1, 2, 10, 11}) || r.damage != nil || r.info != (Info{Width: 40, Height: 24, FPS: 4, Count: 4}) {
		t.Fatalf("frames %v, damage %v, %+v", numbers(r.frames), r.damage, r.info)
	}
	for i, want := range [][]byte{{30, 20, 10}, {255, 255, 255}, {77, 77, 77}, {3, 2, 1}} {
		if frame := r.frames[i]; !bytes.Equal(frame.Pix[:3], want) || frame.Time != time.Duration(i)*time.Second/4 {
			t.Errorf("picture %d starts with %v at %v, want %v", frame.Number, frame.Pix[:3], frame.Time, want)
		}
	}
}

func TestBadPicturesAreLeftOutAndNamed(t *testing.T) {
	good := encoded(t, ".jpg", flat(400, color.White))
	r := readAll(t, folderOf(t, map[string][]byte{
		"1.jpg": nil,
		"2.jpg": good,
		"3.jpg": good[:len(good)-20],
		"4.jpg": encoded(t, ".jpg", flat(40, color.White)),
		"5.jpg": []byte("text"),
		"6.jpg": append(slices.Clone(good), "a camera's trailer \xff\xda"...),
	}), 0)
	if !slices.Equal(numbers(r.frames), []int{2, 6}) || len(r.damage) != 4 {
		t.Fatalf("frames %v, damage %v", numbers(r.frames), r.damage)
	}
	for i, want := range []string{"1.jpg is left out: the file is empty", "cut short", "40x24, not 400x24", "not a picture"} {
		if !strings.Contains(r.damage[i].Cause, want) {
			t.Errorf("got %q, want %q", r.damage[i].Cause, want)
		}
	}
}

// deep is a 16-bit ramp from low, with a dead pixel at the end.
func deep(low, step int) *image.Gray16 {
	picture := image.NewGray16(image.Rect(0, 0, 64, 48))
	for i := range 64*48 - 1 {
		picture.SetGray16(i%64, i/64, color.Gray16{uint16(low + step*(i%64))})
	}
	return picture
}

func TestNarrowBandIsStretchedAlikeInEveryPicture(t *testing.T) {
	for _, extension := range []string{".png", ".tif"} {
		warm := deep(7700, 3)
		warm.SetGray16(20, 0, color.Gray16{9000})
		r := readAll(t, folderOf(t, map[string][]byte{
			"1" + extension: encoded(t, extension, deep(7700, 3)),
			"2" + extension: encoded(t, extension, warm),
		}), 0)
		first, second := r.frames[0].Pix, r.frames[1].Pix
		if span := int(first[3*63]) - int(first[0]); span < 180 {
			t.Errorf("%s: 189 counts became %d levels", extension, span)
		}
		if second[3*20] != 255 || !bytes.Equal(first[3*21:], second[3*21:]) {
			t.Errorf("%s: the warm spot is %d, or it changed other pixels", extension, second[3*20])
		}
	}
}

func TestFullRangeSixteenBitsMatchEight(t *testing.T) {
	r := readAll(t, folderOf(t, map[string][]byte{"1.png": encoded(t, ".png", deep(257*10, 257*3))}), 0)
	for x := range 64 {
		if got := int(r.frames[0].Pix[3*x]); got != 10+3*x {
			t.Fatalf("level %d became %d", 10+3*x, got)
		}
	}
}
