// Package network is a small U-shaped convolutional network that turns planes
// of features into one score a pixel, and the means to fit its weights.
package network

import "fmt"

// kind is what a layer does.
type kind int

const (
	convolve kind = iota // then rectify, except in the last layer
	halve                // average blocks of 2 x 2
	merge                // double the previous layer's size and add an earlier one's first channels
)

// A layer reads the one before it, and for some also an earlier one.
type layer struct {
	kind           kind
	side, channels int // of a convolution, whose side is 1 or 3
	also           int // the earlier layer; 0 for none
}

// phases is the number of pixels in the block of 2 x 2 that the first layer
// reads as one, and that the last one scores.
const phases = 4

// layers[0] is the input. The way down gathers context, and the way up brings
// it back to the outlines.
var layers = []layer{
	1:  {kind: convolve, side: 1, channels: 16},
	2:  {kind: halve},
	3:  {kind: convolve, side: 3, channels: 16},
	4:  {kind: halve},
	5:  {kind: convolve, side: 3, channels: 24},
	6:  {kind: halve},
	7:  {kind: convolve, side: 3, channels: 32},
	8:  {kind: halve},
	9:  {kind: convolve, side: 3, channels: 32},
	10: {kind: merge, also: 7},
	11: {kind: convolve, side: 3, channels: 24},
	12: {kind: merge, also: 5},
	13: {kind: convolve, side: 3, channels: 16},
	14: {kind: merge, also: 3},
	15: {kind: convolve, side: 3, channels: 8},
	16: {kind: merge, also: 1},
	17: {kind: convolve, side: 3, channels: 8},
	18: {kind: convolve, side: 1, channels: phases, also: 1},
}

// Layout describes the layers, as {kind side channels also}, for a file of weights to record.
func Layout() string { return fmt.Sprint(layers[1:]) }

// A Network is the layers, shaped for some number of features.
type Network struct {
	// Weights holds each convolution's weights and then its biases.
	Weights []float32
	shapes  []shape
}

type shape struct {
	channels int
	// taps is the number of values that one output of a convolution reads, and
	// offset is where its weights start.
	taps, offset int
}

// New returns a network whose weights are all zero.
func New(features int) *Network {
	shapes, count := make([]shape, len(layers)), 0
	shapes[0].channels = phases * features
	for i := 1; i < len(layers); i++ {
		l, inputs := layers[i], shapes[i-1].channels
		if l.kind != convolve {
			shapes[i].channels = inputs
			continue
		}
		if l.also > 0 {
			inputs += shapes[l.also].channels
		}
		shapes[i] = shape{l.channels, inputs * l.side * l.side, count}
		count += l.channels * (shapes[i].taps + 1)
	}
	return &Network{make([]float32, count), shapes}
}

// of picks one convolution's part of the weights, or of their gradient.
func of[T any](all []T, s shape) (weights, biases []T) {
	return all[s.offset:][:s.channels*s.taps], all[s.offset+s.channels*s.taps:][:s.channels]
}
