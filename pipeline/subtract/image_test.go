package subtract

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// opaque hides an image's type, so that it is read through At.
type opaque struct{ image.Image }

// layouts gives images of 37 x 29 in every layout, most with padded rows. Their
// colours are random, and far enough from the extremes that none is clipped.
func layouts() map[string]image.Image {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(count int) []byte {
		pix := make([]byte, count)
		for i := range pix {
			pix[i] = byte(100 + random.IntN(56))
		}
		return pix
	}
	whole, even, odd := image.Rect(0, 0, 48, 40), image.Rect(4, 2, 41, 31), image.Rect(3, 5, 40, 34)
	all := map[string]image.Image{
		"BGR":  &BGR{Pix: noise(28*120 + 3*37), Stride: 120, Width: 37, Height: 29},
		"grey": (&image.Gray{Pix: noise(48 * 40), Stride: 48, Rect: whole}).SubImage(odd),
		"RGBA": (&image.RGBA{Pix: noise(4 * 48 * 40), Stride: 4 * 48, Rect: whole}).SubImage(odd),
		"I420": &YUV{Y: noise(28*40 + 37), U: noise(14*20 + 19), V: noise(14*20 + 19), YStride: 40, UVStride: 20, Width: 37, Height: 29},
		"NV12": &YUV{Y: noise(28*40 + 37), U: noise(14*40 + 38), YStride: 40, UVStride: 40, Width: 37, Height: 29, BT709: true},
	}
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		p := image.NewYCbCr(whole, ratio)
		p.Y, p.Cb, p.Cr = noise(len(p.Y)), noise(len(p.Cb)), noise(len(p.Cr))
		all[ratio.String()], all[ratio.String()+", odd corner"] = p.SubImage(even), p.SubImage(odd)
	}
	return all
}

func TestEveryLayoutIsReadAsItsColours(t *testing.T) {
	for name, img := range layouts() {
		for factor := 1; factor <= 3; factor++ {
			grid := picture.NewGrid(37, 29, factor)
			reduce := func(img image.Image) *picture.Picture {
				raster, err := rasterOf(img)
				check(t, err)
				reduced := picture.New(grid.Width, grid.Height)
				grid.Reduce(reduced, raster)
				return reduced
			}
			got, want := reduce(img), reduce(opaque{img})
			for i := range got.Planes[0] {
				if off := got.Difference(i, want, i); off > 2 {
					t.Fatalf("%s, reduced by %d: pixel %d is out by %.1f levels", name, factor, i, off)
				}
			}
		}
	}
}

// The values are those of the standards' colour bars at 75%.
func TestYUVFollowsItsStandard(t *testing.T) {
	for _, test := range []struct {
		y, u, v     byte
		full, bt709 bool
		want        color.RGBA
	}{
		{65, 100, 212, false, false, color.RGBA{191, 0, 0, 255}},
		{112, 72, 58, false, false, color.RGBA{0, 191, 0, 255}},
		{51, 109, 212, false, true, color.RGBA{191, 0, 0, 255}},
		{133, 63, 52, false, true, color.RGBA{0, 191, 0, 255}},
		{28, 212, 120, false, true, color.RGBA{0, 0, 191, 255}},
		{40, 128, 128, true, false, color.RGBA{40, 40, 40, 255}},
	} {
		img := &YUV{Y: []byte{test.y}, U: []byte{test.u}, V: []byte{test.v}, Width: 1, Height: 1, FullRange: test.full, BT709: test.bt709}
		got, _ := img.At(0, 0).(color.RGBA)
		off := func(a, b uint8) float64 { return math.Abs(float64(a) - float64(b)) }
		if max(off(got.R, test.want.R), off(got.G, test.want.G), off(got.B, test.want.B)) > 2 {
			t.Errorf("%+v is %v", test, got)
		}
	}
}

func TestMaskHasTheFramesBounds(t *testing.T) {
	f := shoot(traffic(1, 60))
	s, part := f.primed(t, Options{}), image.Rect(100, 200, 260, 320)
	shifted := image.NewNRGBA(part)
	draw.Draw(shifted, part, f.frames[0], image.Point{}, draw.Src)
	r, err := s.Apply(t.Context(), shifted)
	check(t, err)
	if mask := r.Mask(); mask.Rect != part || mask.GrayAt(160, 230).Y != 255 || !image.Pt(160, 230).In(r.Objects()[0].Box) {
		t.Errorf("the mask covers %v, with objects %v", mask.Rect, r.Objects())
	}
}

func TestBadFramesAreNamedAndChangeNothing(t *testing.T) {
	square, f := image.Rect(0, 0, 16, 16), tinyFilm(24)
	s, err := New(Options{})
	check(t, err)
	for want, img := range map[string]image.Image{
		"is nil":                    nil,
		"frames are 4x4":            image.NewGray(image.Rect(0, 0, 4, 4)),
		"frames are -16x16":         &BGR{Width: -16, Height: 16},
		"stride of the frame's Pix": &BGR{Pix: make([]byte, 768), Width: 16, Height: 16},
		"767 bytes":                 &BGR{Pix: make([]byte, 767), Stride: 48, Width: 16, Height: 16},
		"too few for 16 rows":       &image.Gray{Pix: make([]byte, 256), Stride: math.MaxInt, Rect: square},
		"blue chroma has 0 bytes":   &YUV{Y: make([]byte, 256), YStride: 16, UVStride: 8, Width: 16, Height: 16},
		"stretch the band":          image.NewGray16(square),
	} {
		if _, err := s.Apply(t.Context(), img); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	oneByOne(t, s, f.frames)
	if _, err := s.Apply(t.Context(), image.NewGray(square)); err == nil || !strings.Contains(err.Error(), "16x16, and those before it were 24x16") {
		t.Errorf("a change of size gives %v", err)
	}
}
