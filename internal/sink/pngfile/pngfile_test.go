package pngfile

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"iter"
	"math/rand/v2"
	"testing"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

func TestStandardDecoderReadsMasksOfEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const height = 9
	for width := 1; width < 70; width++ {
		encoder := NewMasks(width, height)
		for _, share := range []float64{1, 0.95, 0.5, 0.02, 0} {
			mask := make([]byte, width*height)
			for i := range mask {
				if random.Float64() < share {
					mask[i] = 255
				}
			}
			got, err := png.Decode(bytes.NewReader(encoder.Encode(spansOf(mask, width))))
			if err != nil {
				t.Fatal(err)
			}
			if got.Bounds() != image.Rect(0, 0, width, height) || !bytes.Equal(got.(*image.Gray).Pix, mask) {
				t.Fatalf("width %d, share %g: the mask changed", width, share)
			}
		}
	}
}

func spansOf(mask []byte, width int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(mask); start += width {
			for from, to := range picture.Runs(mask[start:][:width]) {
				yield(start+from, start+to)
			}
		}
	}
}

func TestStandardDecoderReadsPictures(t *testing.T) {
	const width, height = 211, 130
	encoder, bgr := NewPictures(width, height), make([]byte, 3*width*height)
	for seed := range byte(2) {
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(bgr)
		got, err := png.Decode(bytes.NewReader(encoder.Encode(bgr)))
		if err != nil {
			t.Fatal(err)
		}
		for i := range width * height {
			if want := (color.RGBA{bgr[3*i+2], bgr[3*i+1], bgr[3*i], 255}); got.At(i%width, i/width) != want {
				t.Fatalf("pixel %d is %v, want %v", i, got.At(i%width, i/width), want)
			}
		}
	}
}
