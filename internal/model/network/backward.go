package network

import "github.com/bgsplit/bgsplit/internal/vec"

// A Learner is a Pass that also finds how the weights should change. Its
// pictures have even sides.
type Learner struct {
	*Pass
	// slopes hold the loss's derivative by each layer's output.
	slopes        []tensor
	scratch       tensor
	shifted, ones [][]float32
	transposed    []float32
}

// NewLearner returns a learner for the network.
func (n *Network) NewLearner() *Learner {
	return &Learner{Pass: n.NewPass(), slopes: make([]tensor, len(layers)), ones: [][]float32{nil}}
}

// like shapes t as another tensor.
func (t *tensor) like(other *tensor) *tensor {
	t.reshape(len(other.planes), other.width, other.height)
	return t
}

// AddGradient follows a call of Score on the same rows. Given a loss's
// derivative by each score, it adds the derivative by each weight to gradient.
func (l *Learner) AddGradient(gradient []float64, rows Rows, slope []float32) {
	for i := range l.slopes {
		for _, plane := range l.slopes[i].like(&l.outputs[i]).planes {
			clear(plane)
		}
	}
	for len(l.ones[0]) < l.outputs[1].length() {
		l.ones[0] = append(l.ones[0], 1)
	}
	for y := range l.height {
		pair := l.strips[0].fromRow(&l.slopes[len(layers)-1], y/2)[y%2*2:]
		unzip(pair[0][:l.width/2], pair[1], slope[y*l.width:])
	}
	for i := len(layers) - 1; i > 0; i-- {
		own := &l.slopes[i]
		own.clearBorder()
		switch layers[i].kind {
		case halve:
			l.slopes[i-1].setMerged(&l.slopes[i-1], own, 0.25)
		case merge:
			l.slopes[layers[i].also].addScaled(own, 1)
			l.scratch.like(&l.slopes[i-1]).setHalf(own)
			l.slopes[i-1].addScaled(&l.scratch, 4)
		case convolve:
			l.backThroughConvolution(gradient, rows, i)
		}
	}
}

func (l *Learner) backThroughConvolution(gradient []float64, rows Rows, i int) {
	own := &l.slopes[i]
	if i < len(layers)-1 {
		for c, plane := range own.planes {
			gate(plane[:own.length()], l.outputs[i].planes[c])
		}
	}
	byWeight, byBias := of(gradient, l.network.shapes[i])
	vec.Dots(byBias, own.planes, l.ones, 0, own.length())
	if i == 1 {
		for y := 0; y < own.height; y += l.stripRows {
			vec.Dots(byWeight, l.strips[0].fromRow(own, y), l.strips[0].blocks, 0, l.gatherBlocks(&l.strips[0], rows, y))
		}
		return
	}
	vec.Dots(byWeight, own.planes, l.taps[i], 0, own.length())
	l.passBack(i, i-1, 0)
	if also := layers[i].also; also > 0 {
		l.passBack(i, also, len(l.slopes[i-1].planes))
	}
}

// passBack convolves layer i's slopes with its mirrored weights, into the
// slopes of the input whose channels start at first.
func (l *Learner) passBack(i, input, first int) {
	s, area := l.network.shapes[i], layers[i].side*layers[i].side
	weights, _ := of(l.network.Weights, s)
	l.transposed = l.transposed[:0]
	for in := range l.slopes[input].planes {
		for out := range s.channels {
			for tap := range area {
				l.transposed = append(l.transposed, weights[out*s.taps+(first+in)*area+area-1-tap])
			}
		}
	}
	l.shifted = l.slopes[i].appendShifted(l.shifted[:0], layers[i].side)
	vec.Combine(l.scratch.like(&l.slopes[input]).planes, l.shifted, l.transposed, 0, l.slopes[i].length())
	l.slopes[input].addScaled(&l.scratch, 1)
}
