package main

import (
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// unknown is CDnet's label for a pixel that counts neither way. Labels above it are
// objects, which count once more for each labelsPerWeight below 255.
const unknown, labelsPerWeight = 170, 16

// stressSmall makes the pixels of small objects count for more, or a point would not be worth finding.
func stressSmall(truth []uint8, stride int) []uint8 {
	const smallArea, heaviest = 150, 6
	stressed := slices.Clone(truth)
	for box, area := range mask.Shapes(truth, stride) {
		label := uint8(255 - labelsPerWeight*(min(max(math.Sqrt(smallArea/float64(area)), 1), heaviest)-1))
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for at := y*stride + box.Min.X; at < y*stride+box.Max.X; at++ {
				stressed[at] = min(stressed[at], label)
			}
		}
	}
	return stressed
}

// alignedTruth is the truth as a view that has been aligned shows it.
func alignedTruth(truth []uint8, pose align.Pose, stride int) []uint8 {
	if pose == align.Rest {
		return truth
	}
	before, after, marks := make([]float32, len(truth)), make([]float32, len(truth)), make([]uint8, len(truth))
	picture.FromBytes(before, truth, picture.Marked/2)
	pose.Warp([][]float32{after}, [][]float32{before}, marks, stride)
	for from, to := range picture.Runs(marks) {
		clear(after[from:to])
	}
	picture.MarkPositive(marks, after)
	return marks
}

// fairTruth leaves out the parts of objects that are far from anything which differs from
// the background or has moved. A network that was blamed for those would learn to see things.
func fairTruth(v *mask.View, truth []uint8) []uint8 {
	// In pixels, and in levels beyond the noise.
	const cell, visible = 6, 4
	stride, across := v.Frame.Width, v.Frame.Width/cell+3
	cellOf := func(at int) int { return (at/stride/cell+1)*across + at%stride/cell + 1 }
	near := make([]bool, cellOf(len(truth))+3*across)
	for from, to := range picture.Runs(truth) {
		for at := from; at < to; at++ {
			apart := v.Frame.Difference(at, v.Background, at)
			if v.Camera() == mask.Moving {
				apart = max(apart, v.Frame.Difference(at, v.Earlier, at))
			}
			if apart > visible+2*vec.Sqrt(min(v.Noise.Usual[at], 25)) {
				for k := range 9 {
					near[cellOf(at)+(k/3-1)*across+k%3-1] = true
				}
			}
		}
	}
	fair := stressSmall(truth, stride)
	for from, to := range picture.Runs(truth) {
		for at := from; at < to; at++ {
			if !near[cellOf(at)] {
				fair[at] = unknown
			}
		}
	}
	return fair
}
