package separate

import (
	"github.com/bgsplit/bgsplit/internal/picture"
)

// A region is the part of the frame that is watched, kept as the stretches of
// pixels that are not.
type region struct{ frame, reduced [][2]int }

func newRegion(grid *picture.Grid, watched []byte) (r region) {
	if watched == nil {
		return r
	}
	stretches := func(count int, pixel func(int) int) (all [][2]int) {
		ignored := make([]uint8, count)
		for i := range ignored {
			if watched[pixel(i)] == 0 {
				ignored[i] = picture.Marked
			}
		}
		for from, to := range picture.Spans(ignored) {
			all = append(all, [2]int{from, to})
		}
		return all
	}
	middle := func(square int) int { return square*grid.Factor + grid.Factor/2 }
	return region{
		frame:   stretches(len(watched), func(i int) int { return i }),
		reduced: stretches(grid.Width*grid.Height, func(i int) int { return middle(i/grid.Width)*grid.FrameWidth + middle(i%grid.Width) }),
	}
}

func clearStretches(marks []uint8, stretches [][2]int) {
	for _, stretch := range stretches {
		clear(marks[stretch[0]:stretch[1]])
	}
}
