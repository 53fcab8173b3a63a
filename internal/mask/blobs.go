package mask

import (
	"image"
	"iter"

	"github.com/bgsplit/bgsplit/internal/picture"
)

// A run is the pixels from column from up to column to, in one row.
type run struct{ y, from, to int }

// A blob is the runs of one connected region, from the top.
type blob []run

// blobsOf finds the regions of marked pixels that touch at a side or a corner.
func blobsOf(marks []uint8, width int) []blob {
	var runs []run
	var parents []int
	root := func(i int) int {
		for parents[i] != i {
			parents[i] = parents[parents[i]]
			i = parents[i]
		}
		return i
	}
	above := 0
	for y := range len(marks) / width {
		first := len(runs)
		for from, to := range picture.Spans(marks[y*width:][:width]) {
			this := len(runs)
			runs, parents = append(runs, run{y, from, to}), append(parents, this)
			for above < first && runs[above].to < from {
				above++
			}
			for other := above; other < first && runs[other].from <= to; other++ {
				a, b := root(other), root(this)
				parents[max(a, b)] = min(a, b)
			}
		}
		above = first
	}
	var blobs []blob
	numbers := make([]int, len(runs))
	for i, r := range runs {
		if root(i) == i {
			numbers[i], blobs = len(blobs), append(blobs, nil)
		}
		number := numbers[root(i)]
		blobs[number] = append(blobs[number], r)
	}
	return blobs
}

func (b blob) area() (pixels int) {
	for _, r := range b {
		pixels += r.to - r.from
	}
	return pixels
}

// mark marks the blob's pixels, and those within margin of them.
func (b blob) mark(marks []uint8, width, margin int) {
	for _, r := range b {
		for y := max(r.y-margin, 0); y <= min(r.y+margin, len(marks)/width-1); y++ {
			picture.Mark(marks[y*width:][max(r.from-margin, 0):min(r.to+margin, width)])
		}
	}
}

func (b blob) box() (box image.Rectangle) {
	for _, r := range b {
		box = box.Union(image.Rect(r.from, r.y, r.to, r.y+1))
	}
	return box
}

// Shapes yields the box and the area of each connected region of marked pixels.
func Shapes(marks []uint8, width int) iter.Seq2[image.Rectangle, int] {
	return func(yield func(image.Rectangle, int) bool) {
		for _, b := range blobsOf(marks, width) {
			if !yield(b.box(), b.area()) {
				return
			}
		}
	}
}
