package network

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// Rows writes row y of every feature to dst.
type Rows func(dst [][]float32, y int)

// A Pass runs a network. It serves one goroutine.
type Pass struct {
	network       *Network
	width, height int
	outputs       []tensor
	taps          [][][]float32
	// The features are many times the size of the first layer's output, so
	// only one row of them exists at a time.
	features, blocks tensor
	window           [][]float32
}

// NewPass returns a pass whose storage grows to the largest picture that it meets.
func (n *Network) NewPass() *Pass {
	return &Pass{network: n, outputs: make([]tensor, len(layers)), taps: make([][][]float32, len(layers))}
}

func (p *Pass) reshape(width, height int) {
	p.width, p.height = width, height
	w, h, shapes := (width+1)/2, (height+1)/2, p.network.shapes
	p.features.reshape(shapes[0].channels/phases, 2*w, 1)
	p.blocks.reshape(shapes[0].channels, w, 1)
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
}

// Score writes the log-odds of each pixel of a picture, plus offset, to the
// rows of dst, which start stride apart.
func (p *Pass) Score(dst []float32, stride, width, height int, rows Rows, offset float32) {
	p.reshape(width, height)
	first := &p.outputs[1]
	weights, biases := of(p.network.Weights, p.network.shapes[1])
	for y := range first.height {
		p.gatherBlocks(rows, y)
		vec.Affine(p.rowOf(first, y), p.blocks.planes, weights, biases, 0, 0, first.width)
	}
	first.clearBorder()
	for i := 2; i < len(layers); i++ {
		p.run(i)
	}
	for y := range height {
		pair, row := p.rowOf(&p.outputs[len(layers)-1], y/2)[y%2*2:], p.features.planes[0]
		zip(row, pair[0], pair[1], offset)
		copy(dst[y*stride:][:width], row)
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

// gatherBlocks sorts two rows of features by their place in a block.
func (p *Pass) gatherBlocks(rows Rows, y int) {
	half := p.outputs[1].width
	for lower := range 2 {
		rows(p.features.planes, min(2*y+lower, p.height-1))
		for f, row := range p.features.planes {
			row[2*half-1] = row[p.width-1]
			pair := p.blocks.planes[f*phases+2*lower:]
			unzip(pair[0][:half], pair[1], row)
		}
	}
}

// rowOf gives row y of every plane, until the next call.
func (p *Pass) rowOf(t *tensor, y int) [][]float32 {
	p.window = p.window[:0]
	for _, plane := range t.planes {
		p.window = append(p.window, plane[y*t.stride:][:t.width])
	}
	return p.window
}
