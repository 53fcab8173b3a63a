package main

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

// missCost makes a missed pixel worse than a false one: what is missed is also
// learned as background.
const missCost = 1.4

// crossEntropySlopeGo gives the loss's derivative by each score: the
// probability less the truth.
//
//vec:kernel
func crossEntropySlopeGo(slope, scores []float32, truth []uint8, weight float32) {
	for i := range slope {
		// The odds against are exp(-score), here a 32nd power of its series.
		x := min(max(scores[i], -16), 16) * (-1.0 / 32)
		odds := 1 + x*(1+x*(0.5+x*(1.0/6)))
		odds *= odds
		odds *= odds
		odds *= odds
		odds *= odds
		odds *= odds
		label := float32(truth[i])
		slope[i] = weight * vec.If(label > unknown, missCost*(1+(255-label)*(1.0/labelsPerWeight))*(1/(1+odds)-1), vec.If(label > 0, 0, 1/(1+odds)))
	}
}

//vec:kernel
func packGo(dst []uint8, features []float32) {
	for i := range dst {
		dst[i] = vec.Byte(features[i]*127 + 128)
	}
}

//vec:kernel
func unpackGo(features []float32, src []uint8) {
	for i := range features {
		features[i] = (float32(src[i]) - 128) * (1.0 / 127)
	}
}
