package metrics

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"
)

func drawn(width, height int, level func(x, y int) int) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, width, height))
	for i := range picture.Pix {
		picture.Pix[i] = byte(level(i%width, i/width))
	}
	return picture
}

func wantFigures(t *testing.T, estimate, truth image.Image, want BackgroundFigures) {
	t.Helper()
	got, err := ScoreBackground(estimate, truth)
	if err != nil {
		t.Fatal(err)
	}
	for i, measure := range got.List() {
		if want := want.List()[i].Value; measure.Value != want && !(math.Abs(measure.Value-want) < 1e-7) {
			t.Errorf("%s is %v, want %v", measure.Name, measure.Value, want)
		}
	}
}

// The values are from scikit-image 0.19's PSNR and SSIM, the latter at each
// scale, and SciPy's erosion. The second size has room for only four scales.
func TestBackgroundFiguresAgreeWithScikitImage(t *testing.T) {
	scene := func(x, y int) int { return (x*x/97+y*3+x*y/53)%200 + 20 }
	spoilt := func(x, y int) int {
		if x >= 60 && x < 110 && y < 40 {
			return 90
		}
		return scene(x, y)*9/10 + (x*7+y*13)%23
	}
	wantFigures(t, drawn(203, 181, spoilt), drawn(203, 181, scene), BackgroundFigures{9.92741475, 0.04953324, 0.03919114, 23.11531729, 0.95584583})
	wantFigures(t, drawn(200, 144, spoilt), drawn(200, 144, scene), BackgroundFigures{10.66, 0.06145833, 0.05, 22.29844263, 0.93603408})
}

// Flat pictures differ in luminance alone, which only the last scale judges.
func TestBackgroundFiguresOfFlatPictures(t *testing.T) {
	flat := func(level int) image.Image { return drawn(176, 176, func(int, int) int { return level }) }
	likeness := func(a, b float64) float64 { return math.Pow((2*a*b+6.5025)/(a*a+b*b+6.5025), 0.1333) }
	wantFigures(t, flat(30), flat(10), BackgroundFigures{20, 0, 0, 20 * math.Log10(255.0/20), likeness(30, 10)})
	wantFigures(t, flat(10), flat(31), BackgroundFigures{21, 1, 1, 20 * math.Log10(255.0/21), likeness(10, 31)})

	// 0.299·200 + 0.587·100 + 0.114·60 = 125.34
	orange := image.NewPaletted(image.Rect(5, 5, 181, 181), color.Palette{color.RGBA{200, 100, 60, 255}})
	wantFigures(t, orange, flat(125), BackgroundFigures{0, 0, 0, math.Inf(1), 1})
}

func TestANegativeHasNoLikeness(t *testing.T) {
	stripes := func(shift int) image.Image { return drawn(40, 40, func(x, _ int) int { return (x + shift) % 2 * 255 }) }
	wantFigures(t, stripes(0), stripes(1), BackgroundFigures{255, 1, 1, 0, 0})
}

func TestBackgroundsOfTheWrongSizeAreRefused(t *testing.T) {
	for want, truth := range map[string]image.Image{"the true one is 3x1": row(0, 0, 0), "needs 11 pixels": row(0, 0)} {
		if _, err := ScoreBackground(row(0, 0), truth); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
