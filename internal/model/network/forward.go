package network

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// Rows writes row y of every feature to dst, each pitch further on than the last.
type Rows func(dst []float32, pitch, y int)

// stripBlocks is how many of the first layer's outputs are worked on while
// their features are in cache.
const stripBlocks = 256

// sharedProducts is the least multiplications in a step that a team is quicker for.
const sharedProducts = 200_000

// A Pass runs a network. It serves one goroutine.
type Pass struct {
	network       *Network
	width, height int
	outputs       []tensor
	taps          [][][]float32
	stripRows     int
	strips        []strip // for each worker
}

// The features are many times the size of the first layer's output, so only a
// strip of them exists at a time: as rows, then sorted into blocks.
type strip struct {
	storage        []float32
	blocks, window [][]float32
}

// NewPass returns a pass whose storage grows to the largest picture that it meets.
func (n *Network) NewPass() *Pass {
	return &Pass{network: n, outputs: make([]tensor, len(layers)), taps: make([][][]float32, len(layers))}
}

func (p *Pass) reshape(width, height, workers int) {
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
	p.strips = append(p.strips, make([]strip, max(workers-len(p.strips), 0))...)
	for i := range workers {
		p.strips[i].reshape(shapes[0].channels, p.blockPitch())
	}
}

func (s *strip) reshape(channels, pitch int) {
	if size := 2 * channels * pitch; len(s.storage) < size {
		s.storage = make([]float32, size)
	}
	s.blocks = s.blocks[:0]
	for c := range channels {
		// The even columns of every feature's upper and lower rows come first.
		s.blocks = append(s.blocks, s.storage[(c%2*channels/2+c/2)*pitch:])
	}
}

// blockPitch is the room for one channel of a strip, in whole cache lines.
func (p *Pass) blockPitch() int { return (p.stripRows*p.outputs[1].stride + line - 1) / line * line }

// Score writes the log-odds of each pixel of a picture, plus offset, to the
// rows of dst, which start stride apart. The team may be nil.
func (p *Pass) Score(dst []float32, stride, width, height int, rows Rows, offset float32, team *parallel.Team) {
	p.reshape(width, height, team.Size())
	first := &p.outputs[1]
	weights, biases := of(p.network.Weights, p.network.shapes[1])
	team.For((first.height+p.stripRows-1)/p.stripRows, func(worker, i int) {
		s, y := &p.strips[worker], i*p.stripRows
		length := p.gatherBlocks(s, rows, y)
		vec.Affine(s.fromRow(first, y), s.blocks, weights, biases, 0, 0, length)
	})
	first.clearBorder()
	for i := 2; i < len(layers); i++ {
		p.run(i, team)
	}
	last := &p.outputs[len(layers)-1]
	for y := range height {
		even, odd := last.planes[y%2*2][y/2*last.stride:], last.planes[y%2*2+1][y/2*last.stride:]
		row := dst[y*stride:][:width]
		row[width-1] = even[(width-1)/2] + offset // in case it has no partner
		zip(row, even[:width/2], odd, offset)
	}
}

func (p *Pass) run(i int, team *parallel.Team) {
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
		if len(weights)*out.length() < sharedProducts {
			team = nil
		}
		lines, workers := (out.length()+line-1)/line, team.Size()
		team.For(workers, func(_, k int) {
			vec.Affine(out.planes, p.taps[i], weights, biases, floor, min(k*lines/workers*line, out.length()), min((k+1)*lines/workers*line, out.length()))
		})
	}
	out.clearBorder()
}

// gatherBlocks sorts the features of the strip that starts at the first layer's
// row top by their place in a block, and gives the length of each channel.
func (p *Pass) gatherBlocks(s *strip, rows Rows, top int) (length int) {
	first, pitch := &p.outputs[1], p.blockPitch()
	size, count := len(s.blocks)*pitch, min(p.stripRows, first.height-top)
	sorted, features := s.storage[:size], s.storage[size:2*size]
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
func (s *strip) fromRow(t *tensor, y int) [][]float32 {
	s.window = s.window[:0]
	for _, plane := range t.planes {
		s.window = append(s.window, plane[y*t.stride:])
	}
	return s.window
}
