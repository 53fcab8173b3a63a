package mask

import (
	"image"
	"iter"
	"sync"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A run is the pixels from column from up to column to, in one row.
type run struct{ y, from, to int }

// A blob is the runs of one connected region, from the top.
type blob []run

// A forest joins runs that touch at a side or a corner. They come row by row.
type forest struct {
	runs    []run
	parents []int // the earlier run of the same blob, or the run itself
	sizes   []int
	above   int // the first run that the next may touch
}

var forests = sync.Pool{New: func() any { return new(forest) }}

func (f *forest) root(i int) int {
	for f.parents[i] != i {
		f.parents[i] = f.parents[f.parents[i]]
		i = f.parents[i]
	}
	return i
}

func (f *forest) add(r run) {
	this := len(f.runs)
	f.runs, f.parents = append(f.runs, r), append(f.parents, this)
	for f.runs[f.above].y < r.y-1 || f.runs[f.above].y < r.y && f.runs[f.above].to < r.from {
		f.above++
	}
	for other := f.above; f.runs[other].y < r.y && f.runs[other].from <= r.to; other++ {
		a, b := f.root(other), f.root(this)
		f.parents[max(a, b)] = min(a, b)
	}
}

// connect gives the blobs that some runs make up.
func connect(runs iter.Seq[run]) (blobs []blob) {
	f, _ := forests.Get().(*forest)
	defer forests.Put(f)
	f.runs, f.parents, f.sizes, f.above = f.runs[:0], f.parents[:0], f.sizes[:0], 0
	for r := range runs {
		f.add(r)
	}
	// Each parent is replaced by the blob's number, which an earlier run already has.
	for i, parent := range f.parents {
		if f.parents[i] = f.parents[parent]; parent == i {
			f.parents[i], f.sizes = len(f.sizes), append(f.sizes, 0)
		}
		f.sizes[f.parents[i]]++
	}
	storage := make([]run, len(f.runs))
	for _, size := range f.sizes {
		blobs, storage = append(blobs, storage[:0:size]), storage[size:]
	}
	for i, number := range f.parents {
		blobs[number] = append(blobs[number], f.runs[i])
	}
	return blobs
}

// blobsOf finds the regions of marked pixels.
func blobsOf(marks []uint8, width int) []blob {
	return connect(func(yield func(run) bool) {
		for from, to := range picture.Runs(marks) {
			for y := from / width; y*width < to; y++ {
				if !yield(run{y, max(from-y*width, 0), min(to-y*width, width)}) {
					return
				}
			}
		}
	})
}

// gaps yields the runs of the blob's box that are not the blob's.
func (b blob) gaps(box image.Rectangle) iter.Seq[run] {
	return func(yield func(run) bool) {
		from := box.Min.X
		for i, r := range b {
			if from < r.from && !yield(run{r.y, from, r.from}) {
				return
			}
			if from = r.to; i == len(b)-1 || b[i+1].y > r.y {
				if from = box.Min.X; r.to < box.Max.X && !yield(run{r.y, r.to, box.Max.X}) {
					return
				}
			}
		}
	}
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

func (b blob) box() image.Rectangle {
	left, right := b[0].from, b[0].to
	for _, r := range b {
		left, right = min(left, r.from), max(right, r.to)
	}
	return image.Rect(left, b[0].y, right, b[len(b)-1].y+1)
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
