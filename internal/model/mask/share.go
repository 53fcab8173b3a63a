package mask

import (
	"image"
	"slices"
)

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func areaOf(boxes []image.Rectangle) (sum int) {
	for _, box := range boxes {
		sum += area(box)
	}
	return sum
}

// shareOut divides boxes among workers: some for all to work on together, and
// groups for one worker each, largest first. Where boxes overlap the later one's
// scores count, so those stay in one list and in order.
func shareOut(boxes []image.Rectangle, workers int) (together []image.Rectangle, apart [][]image.Rectangle) {
	if workers == 1 {
		return boxes, nil
	}
	for _, box := range boxes {
		var group []image.Rectangle
		apart = slices.DeleteFunc(apart, func(other []image.Rectangle) bool {
			joins := slices.ContainsFunc(other, box.Overlaps)
			if joins {
				group = append(group, other...)
			}
			return joins
		})
		apart = append(apart, append(group, box))
	}
	slices.SortFunc(apart, func(a, b []image.Rectangle) int { return areaOf(b) - areaOf(a) })
	// One worker is quicker than a team for each pixel, so a group may be somewhat over its share.
	for len(apart) > 0 && areaOf(apart[0])*workers > areaOf(slices.Concat(apart...))*4/3 {
		together, apart = append(together, apart[0]...), apart[1:]
	}
	return together, apart
}
