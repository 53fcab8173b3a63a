package subtract

import (
	"image"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A region is the part of the frame that is watched. Its zero value is all of it.
type region struct {
	watched []uint8 // marks the frame's pixels
	ignored []uint8 // marks the other pixels, at the size of the analysis
}

func newRegion(grid *picture.Grid, watched *image.Gray) (r region) {
	if watched == nil {
		return r
	}
	r = region{make([]uint8, grid.FrameWidth*grid.FrameHeight), make([]uint8, grid.Width*grid.Height)}
	for i := range r.watched {
		r.watched[i] = min(watched.Pix[i/grid.FrameWidth*watched.Stride+i%grid.FrameWidth], 1) * picture.Marked
	}
	middle := func(square int) int { return square*grid.Factor + grid.Factor/2 }
	for i := range r.ignored {
		r.ignored[i] = ^r.watched[middle(i/grid.Width)*grid.FrameWidth+middle(i%grid.Width)]
	}
	return r
}

// appendWatched adds the start and the end of each watched part of a run of the frame.
func (r region) appendWatched(runs []int32, from, to int) []int32 {
	if r.watched == nil {
		return append(runs, int32(from), int32(to))
	}
	for start, end := range picture.Runs(r.watched[from:to]) {
		runs = append(runs, int32(from+start), int32(from+end))
	}
	return runs
}

// trim clears the marks that are not watched, in a part of the frame that starts at a pixel.
func (r region) trim(marks []uint8, at int) {
	for i := 0; r.watched != nil && i < len(marks); i++ {
		marks[i] &= r.watched[at+i]
	}
}

// trimReduced gives the watched marks of a plane, which it leaves as it is.
func (r region) trimReduced(marks []uint8) []uint8 {
	if r.ignored != nil {
		marks = slices.Clone(marks)
	}
	for from, to := range picture.Runs(r.ignored) {
		clear(marks[from:to])
	}
	return marks
}
