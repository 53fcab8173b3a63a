package bilevel

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestStandardDecoderReadsEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const height = 9
	for width := 1; width < 70; width++ {
		encoder := NewEncoder(width, height)
		for _, share := range []float64{1, 0.5, 0.02, 0} {
			mask := make([]byte, width*height)
			for i := range mask {
				if random.Float64() < share {
					mask[i] = 255
				}
			}
			got, err := png.Decode(bytes.NewReader(encoder.Encode(mask)))
			if err != nil {
				t.Fatal(err)
			}
			if got.Bounds() != image.Rect(0, 0, width, height) || !bytes.Equal(got.(*image.Gray).Pix, mask) {
				t.Fatalf("width %d, share %g: the mask changed", width, share)
			}
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	const width, height, radius = 768, 576, 60
	mask := make([]byte, width*height)
	for i := range mask {
		if x, y := i%width%300-150, i/width-height/2; x*x+y*y < radius*radius {
			mask[i] = 255
		}
	}
	encoder := NewEncoder(width, height)
	for b.Loop() {
		encoder.Encode(mask)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(mask)), "ns/pixel")
}
