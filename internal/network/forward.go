package network

import (
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// Rows writes row y of every feature to dst.
type Rows func(dst [][]float32, y int)

// A Pass runs a network on pictures of one size. It serves one goroutine.
type Pass struct {
	network       *Network
	width, height int
	outputs       []*tensor
	taps          [][][]float32
	// The features are many times the size of the first layer's output, so
	// only one row of them exists at a time.
	features, blocks, window [][]float32
	scores                   []float32
}

// NewPass prepares for pictures of the given size.
func (n *Network) NewPass(width, height int) *Pass {
	p := &Pass{
		network: n, width: width, height: height, scores: make([]float32, width+1),
		outputs: make([]*tensor, len(layers)), taps: make([][][]float32, len(layers)),
	}
	w, h := (width+1)/2, (height+1)/2
	p.features = newTensor(n.shapes[0].channels/phases, 2*w, 1).planes
	p.blocks = newTensor(n.shapes[0].channels, w, 1).planes
	for i := 1; i < len(layers); i++ {
		switch l := layers[i]; {
		case l.kind == halve:
			w, h = (w+1)/2, (h+1)/2
		case l.kind == merge:
			w, h = p.outputs[l.also].width, p.outputs[l.also].height
		case l.also > 0:
			p.taps[i] = slices.Concat(p.outputs[i-1].shifted(l.side), p.outputs[l.also].shifted(l.side))
		case i > 1:
			p.taps[i] = p.outputs[i-1].shifted(l.side)
		}
		p.outputs[i] = newTensor(n.shapes[i].channels, w, h)
	}
	return p
}

// Score writes each pixel's log-odds, plus offset, to dst.
func (p *Pass) Score(dst []float32, rows Rows, offset float32) {
	first := p.outputs[1]
	weights, biases := of(p.network.Weights, p.network.shapes[1])
	for y := range first.height {
		p.gatherBlocks(rows, y)
		vec.Affine(p.rowOf(first, y), p.blocks, weights, biases, 0, 0, first.width)
	}
	for i := 2; i < len(layers); i++ {
		p.run(i)
	}
	last := p.outputs[len(layers)-1]
	for y := range p.height {
		pair := p.rowOf(last, y/2)[y%2*2:]
		zip(p.scores, pair[0], pair[1], offset)
		copy(dst[y*p.width:][:p.width], p.scores)
	}
}

func (p *Pass) run(i int) {
	out := p.outputs[i]
	switch l := layers[i]; l.kind {
	case halve:
		out.setHalf(p.outputs[i-1])
	case merge:
		out.setMerged(p.outputs[l.also], p.outputs[i-1], 1)
	case convolve:
		var floor float32
		if i == len(layers)-1 {
			floor = -math.MaxFloat32
		}
		weights, biases := of(p.network.Weights, p.network.shapes[i])
		vec.Affine(out.planes, p.taps[i], weights, biases, floor, 0, out.length())
		out.clearBorder()
	}
}

// gatherBlocks sorts two rows of features by their place in a block.
func (p *Pass) gatherBlocks(rows Rows, y int) {
	half := p.outputs[1].width
	for lower := range 2 {
		rows(p.features, min(2*y+lower, p.height-1))
		for f, row := range p.features {
			row[2*half-1] = row[p.width-1]
			pair := p.blocks[f*phases+2*lower:]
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
