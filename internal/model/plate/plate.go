// Package plate makes one full-size picture of the empty scene from frames that
// are spread over a recording.
package plate

import (
	"cmp"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// A Sample is a frame whose objects have been painted over with its background.
type Sample struct {
	// Pix is rows of blue, green and red bytes.
	Pix []byte
	// Painted marks the pixels that the frame itself did not show.
	Painted []byte
}

const (
	// coarseSide is about the longer side of the pictures that samples are compared and aligned by.
	coarseSide = 320
	// sameScene is how far a pixel is from another sample's, in levels summed over
	// its channels, while they show the same thing.
	sameScene = 30
	// missing is the mark in Painted of a pixel that a sample has nothing for.
	missing = 128
)

// Compose gives each pixel the median of the samples that show it, once they are
// in the view and the light of a typical one. It changes the samples.
//
// A median of resampled frames is blurred. So if the camera has moved, the
// typical sample's own pixels stay wherever they agree with it.
func Compose(samples []Sample, width, height, threads int) []byte {
	grid := picture.NewGrid(width, height, max(min(max(width, height)/coarseSide, min(width, height)/8), 1))
	coarse := make([]*picture.Picture, len(samples))
	parallel.For(threads, len(samples), func(_, i int) {
		coarse[i] = picture.New(grid.Width, grid.Height)
		grid.Reduce(coarse[i], grid.Packed(samples[i].Pix))
	})
	typical := findTypical(coarse)
	reference, template, moved := samples[typical], align.NewTemplate(coarse[typical]), make([]bool, len(samples))
	parallel.For(threads, len(samples), func(_, i int) {
		if i == typical {
			return
		}
		if pose := new(align.Search).Locate(template, coarse[i], align.Rest, false).Pose; pose != align.Rest {
			moved[i] = true
			samples[i].warp(pose.Enlarged(grid.Factor), width)
		}
		samples[i].match(reference)
	})
	plate := median(samples, threads, width)
	if slices.Contains(moved, true) {
		for i, painted := range reference.Painted {
			if own := reference.Pix[3*i:][:3]; painted == 0 && distance(own, plate[3*i:]) < 2*sameScene {
				copy(plate[3*i:], own)
			}
		}
	}
	return plate
}

// findTypical takes the sharpest of the third of the pictures that are most like the others.
func findTypical(pictures []*picture.Picture) int {
	const step = 7 // pixels; a sample of them is enough
	apart, order := make([]float32, len(pictures)), make([]int, len(pictures))
	for i, a := range pictures {
		order[i] = i
		for _, b := range pictures {
			for at := 0; at < len(a.Planes[0]); at += step {
				apart[i] += min(a.Difference(at, b, at), sameScene)
			}
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(apart[i], apart[j]) })
	return slices.MaxFunc(order[:(len(order)+2)/3], func(i, j int) int { return cmp.Compare(sharpness(pictures[i]), sharpness(pictures[j])) })
}

// sharpness is the sum of the squares of the luma's Laplacian.
func sharpness(p *picture.Picture) (sum float64) {
	luma, w := p.Planes[0], p.Width
	for at := w; at < len(luma)-w; at++ {
		laplacian := float64(luma[at-w] + luma[at-1] + luma[at+1] + luma[at+w] - 4*luma[at])
		sum += laplacian * laplacian
	}
	return sum
}

func distance(a, b []byte) (sum int) {
	for c := range 3 {
		sum += max(int(a[c])-int(b[c]), int(b[c])-int(a[c]))
	}
	return sum
}

// warp moves the sample into the reference's view.
func (s Sample) warp(pose align.Pose, width int) {
	before, after, outside := make([]float32, len(s.Painted)), make([]float32, len(s.Painted)), make([]byte, len(s.Painted))
	for c := range 3 {
		for i := range before {
			before[i] = float32(s.Pix[3*i+c])
		}
		pose.Warp([][]float32{after}, [][]float32{before}, nil, width)
		for i, value := range after {
			s.Pix[3*i+c] = byte(value + 0.5)
		}
	}
	picture.FromBytes(before, s.Painted, 0)
	pose.Warp([][]float32{after}, [][]float32{before}, outside, width)
	picture.MarkPositive(s.Painted, after)
	for i, mark := range outside {
		if mark != 0 {
			s.Painted[i] = missing
		}
	}
}

// match gives the sample the reference's exposure and white balance. If it then
// still shows another scene, all of it is marked as missing.
func (s Sample) match(reference Sample) {
	const step, dark = 13, 8 // pixels; and the level that keeps a ratio of shadows near 1
	var shared []int
	for i := 0; i < len(s.Painted); i += step {
		if s.Painted[i] != missing {
			shared = append(shared, 3*i)
		}
	}
	ratios := make([]float32, len(shared))
	for c := 0; c < 3 && len(shared) > 0; c++ {
		for k, at := range shared {
			ratios[k] = (float32(reference.Pix[at+c]) + dark) / (float32(s.Pix[at+c]) + dark)
		}
		slices.Sort(ratios)
		for at, gain := c, ratios[len(ratios)/2]; at < len(s.Pix); at += 3 {
			s.Pix[at] = byte(min(max((float32(s.Pix[at])+dark)*gain-dark+0.5, 0), 255))
		}
	}
	same := slices.DeleteFunc(slices.Clone(shared), func(at int) bool { return distance(s.Pix[at:], reference.Pix[at:]) > sameScene })
	if 2*len(same) < len(shared) {
		for i := range s.Painted {
			s.Painted[i] = missing
		}
	}
}

// median takes a pixel from the samples that show it, if there are enough to
// outvote what a mask has missed, and else from the painted ones too.
func median(samples []Sample, threads, width int) []byte {
	const fewest = 5
	plate := make([]byte, len(samples[0].Pix))
	parallel.For(threads, len(plate)/3/width, func(_, y int) {
		var shown, all, values []byte
		for at := 3 * y * width; at < 3*(y+1)*width; at++ {
			shown, all = shown[:0], all[:0]
			for _, s := range samples {
				switch s.Painted[at/3] {
				case 0:
					shown = append(shown, s.Pix[at])
					fallthrough
				case picture.Marked:
					all = append(all, s.Pix[at])
				}
			}
			if values = shown; len(shown) < fewest {
				values = all
			}
			slices.Sort(values)
			plate[at] = values[len(values)/2]
		}
	})
	return plate
}
