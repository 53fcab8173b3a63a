package mask

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// Something that rests through much of the opening can win the vote for the first
// background. The scenery behind it is then a rival look, which other frames show.
const (
	// rivalParts makes a rival last a fifth of the frames; a passer-by lasts less.
	rivalParts = 5
	// sameLook is how far a pixel strays within one look, in levels summed over its
	// channels. It allows for compression, and for the blur of aligning.
	sameLook = 20
	// Neighbours belong to one thing if all but one in so many frames show both rivals or neither.
	sameTimeParts = 6
	// fewestVotes keeps a part with hardly any outline as it is.
	fewestVotes = 10
)

// FindRestingObjects marks the parts of a first background that show something
// which only rested there, and sets rival to what lies behind them. Parts are
// told apart by when they are seen, so one that touches a later resting place is
// still judged by its own outline. There may be up to 64 pictures, in order.
func FindRestingObjects(marks []uint8, rival, back *picture.Picture, pictures []*picture.Picture) {
	shownIn := findRivals(rival, back, pictures)
	clear(marks)
	v := &View{Frame: rival, Background: back, Marks: make([]uint8, len(marks))}
	for i, frames := range shownIn {
		if frames != 0 {
			v.Marks[i] = picture.Marked
		}
	}
	for _, part := range partsOf(shownIn, back.Width, len(pictures)/sameTimeParts) {
		if score, places := v.ghostScore(part); places >= fewestVotes && beyondChance(score, places) {
			part.mark(marks, back.Width, 0)
		}
	}
}

// findRivals sets each pixel of rival to its second most lasting look, and gives the frames that show that, as bits.
func findRivals(rival, back *picture.Picture, pictures []*picture.Picture) []uint64 {
	rival.Copy(back)
	shownIn, fewest := make([]uint64, len(back.Planes[0])), max(len(pictures)/rivalParts, 3)
	// Most pixels have too few other looks for a rival, which is quick to count for all at once.
	strays := make([]float32, len(shownIn))
	for _, p := range pictures {
		f, b := p.Planes, back.Planes
		countStrays(strays, f[0], f[1], f[2], b[0], b[1], b[2], sameLook)
	}
	var others []int
	for i, count := range strays {
		if int(count) < fewest {
			continue
		}
		others = others[:0]
		for j, p := range pictures {
			if p.Difference(i, back, i) > sameLook {
				others = append(others, j)
			}
		}
		slices.SortFunc(others, func(a, b int) int { return cmp.Compare(pictures[a].Planes[0][i], pictures[b].Planes[0][i]) })
		middle := pictures[others[len(others)/2]]
		others = slices.DeleteFunc(others, func(j int) bool { return pictures[j].Difference(i, middle, i) > sameLook })
		// If the first look comes back after the rival, the rival is what passed.
		if len(others) < fewest || slices.Min(others) > 0 && slices.Max(others) < len(pictures)-1 {
			continue
		}
		for c, plane := range rival.Planes {
			plane[i] = 0
			for _, j := range others {
				plane[i] += pictures[j].Planes[c][i] / float32(len(others))
				shownIn[i] |= 1 << j
			}
		}
	}
	return shownIn
}

// partsOf joins neighbours whose sets of frames differ by at most so many.
func partsOf(shownIn []uint64, width, tolerance int) (parts []blob) {
	taken := make([]bool, len(shownIn))
	for seed, frames := range shownIn {
		if frames == 0 || taken[seed] {
			continue
		}
		pixels := []int{seed}
		taken[seed] = true
		for k := 0; k < len(pixels); k++ {
			at := pixels[k]
			for _, next := range [4]int{at - 1, at + 1, at - width, at + width} {
				beside := next >= 0 && next < len(shownIn) && (next/width == at/width || next%width == at%width)
				if beside && !taken[next] && shownIn[next] != 0 && bits.OnesCount64(shownIn[next]^shownIn[at]) <= tolerance {
					taken[next], pixels = true, append(pixels, next)
				}
			}
		}
		parts = append(parts, blobOf(pixels, width))
	}
	return parts
}

// blobOf sorts pixels into runs.
func blobOf(pixels []int, width int) (b blob) {
	slices.Sort(pixels)
	for _, at := range pixels {
		if last := len(b) - 1; last >= 0 && b[last].y == at/width && b[last].to == at%width {
			b[last].to++
		} else {
			b = append(b, run{at / width, at % width, at%width + 1})
		}
	}
	return b
}
