package mask

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// flood clears the region round a pixel, and counts it.
func flood(marks []uint8, width, x, y int) (area int) {
	if x < 0 || x >= width || y < 0 || y*width >= len(marks) || marks[y*width+x] == 0 {
		return 0
	}
	marks[y*width+x] = 0
	for i := range 9 {
		area += flood(marks, width, x+i%3-1, y+i/3-1)
	}
	return area + 1
}

func TestBlobsAreWhatAFloodFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		width, share := 1+random.IntN(30), random.Float64()
		marks := make([]uint8, width*(1+random.IntN(30)))
		for i := range marks {
			if random.Float64() < share {
				marks[i] = picture.Marked
			}
		}
		left := slices.Clone(marks)
		for _, b := range blobsOf(marks, width) {
			if area := flood(left, width, b[0].from, b[0].y); area != b.area() {
				t.Fatalf("a blob has %d pixels, and a flood finds %d", b.area(), area)
			}
			box, gaps := b.box(), blob(slices.Collect(b.gaps(b.box())))
			if gaps.area()+b.area() != box.Dx()*box.Dy() {
				t.Fatalf("%d pixels and gaps of %d do not fill %v", b.area(), gaps.area(), box)
			}
		}
		if at := slices.Index(left, picture.Marked); at >= 0 {
			t.Fatalf("pixel %v is in no blob", image.Pt(at%width, at/width))
		}
	}
}
