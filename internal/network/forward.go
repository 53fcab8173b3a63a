package network

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// Rows writes row y of every feature to dst, each pitch further on than the last.
type Rows func(dst []float32, pitch, y int)

// stripBlocks is how many of the first layer's outputs are worked on while
// their features are in cache.
const stripBlocks = 256

// A Pass runs a network. It serves one goroutine.
type Pass struct {
	network       *Network
	width, height int
	outputs       []tensor
	taps          [][][]float32
	// The features are many times the size of the first layer's output, so
	// only a strip of them exists at a time: as rows, then sorted into blocks.
	stripRows      int
	strip          []float32
	blocks, window [][]float32
}

// NewPass returns a pass whose storage grows to the largest picture that it meets.
func (n *Network) NewPass() *Pass {
	return &Pass{network: n, outputs: make([]tensor, len(layers)), taps: make([][][]float32, len(layers))}
}

func (p *Pass) reshape(width, height int) {
	p.width, p.height = width, height
	w, h, shapes := (width+1)/2, (height+1)/2, p.network.shapes
	for i := 1; i < len(layers); i++ {
		switch l := layers[i]; l.kind {
		case halve:
			w, h = (w+1)/2, (h+1)/2
		case merge:
			w, h = p.outputs[l.also].width, p.outputs[l.also].height
		case convolve:
			// The input has no planes, and so adds no taps.
			p.taps[i] = p.outputs[l.also].appendShifted(p.outputs[i-1].appendShifted(p.taps[i][:0], l.side), l.side)
		}
		p.outputs[i].reshape(shapes[i].channels, w, h)
	}
	p.stripRows = max(stripBlocks/p.outputs[1].stride, 1)
	if size := 2 * shapes[0].channels * p.blockPitch(); len(p.strip) < size {
		p.strip = make([]float32, size)
	}
	p.blocks = p.blocks[:0]
	for c := range shapes[0].channels {
		// The even columns of every feature's upper and lower rows come first.
		p.blocks = append(p.blocks, p.strip[(c%2*shapes[0].channels/2+c/2)*p.blockPitch():])
	}
}

// blockPitch is the room for one channel of a strip, in whole cache lines.
func (p *Pass) blockPitch() int { return (p.stripRows*p.outputs[1].stride + line - 1) / line * line }

// Score writes the log-odds of each pixel of a picture, plus offset, to the
// rows of dst, which start stride apart.
func (p *Pass) Score(dst []float32, stride, width, height int, rows Rows, offset float32) {
	p.reshape(width, height)
	first := &p.outputs[1]
	weights, biases := of(p.network.Weights, p.network.shapes[1])
	for y := 0; y < first.height; y += p.stripRows {
		length := p.gatherBlocks(rows, y)
		vec.Affine(p.fromRow(first, y), p.blocks, weights, biases, 0, 0, length)
	}
	first.clearBorder()
	for i := 2; i < len(layers); i++ {
		p.run(i)
	}
	last := &p.outputs[len(layers)-1]
	for y := range height {
		even, odd := last.planes[y%2*2][y/2*last.stride:], last.planes[y%2*2+1][y/2*last.stride:]
		row := dst[y*stride:][:width]
		row[width-1] = even[(width-1)/2] + offset // in case it has no partner
		zip(row, even[:width/2], odd, offset)
	}
}

func (p *Pass) run(i int) {
	out := &p.outputs[i]
	switch l := layers[i]; l.kind {
	case halve:
		out.setHalf(&p.outputs[i-1])
	case merge:
		out.setMerged(&p.outputs[l.also], &p.outputs[i-1], 1)
	case convolve:
		var floor float32
		if i == len(layers)-1 {
			floor = -math.MaxFloat32
		}
		weights, biases := of(p.network.Weights, p.network.shapes[i])
		vec.Affine(out.planes, p.taps[i], weights, biases, floor, 0, out.length())
	}
	out.clearBorder()
}

// gatherBlocks sorts the features of the strip that starts at the first layer's
// row top by their place in a block, and gives the length of each channel.
func (p *Pass) gatherBlocks(rows Rows, top int) (length int) {
	first, pitch := &p.outputs[1], p.blockPitch()
	size, count := len(p.blocks)*pitch, min(p.stripRows, first.height-top)
	sorted, features := p.strip[:size], p.strip[size:2*size]
	for y := range 2 * count {
		at := 2 * (y%2*pitch + y/2*first.stride)
		rows(features[at:], phases*pitch, min(2*top+y, p.height-1))
		for at += p.width; p.width%2 == 1 && at < size; at += phases * pitch {
			features[at] = features[at-1]
		}
	}
	unzip(sorted[:size/2], sorted[size/2:], features)
	return count * first.stride
}

// fromRow gives every plane from row y on, until the next call.
func (p *Pass) fromRow(t *tensor, y int) [][]float32 {
	p.window = p.window[:0]
	for _, plane := range t.planes {
		p.window = append(p.window, plane[y*t.stride:])
	}
	return p.window
}
