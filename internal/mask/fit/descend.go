package main

import (
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/network"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/picture"
	"github.com/bgsplit/bgsplit/metrics"
)

const (
	batchSize = 8
	topRate   = 4e-3
	warmUp    = 300
	// A step's gradient is cut to this many times the usual length.
	longestStep = 2
)

// A desk is the scratch space of one core.
type desk struct {
	learner       *network.Learner
	scores        []float32
	slope         []float32
	marks, labels []uint8
	counts        metrics.Counts
}

func newDesk(net *network.Network) *desk {
	const pixels = width * height
	return &desk{
		learner: net.NewLearner(width, height),
		scores:  make([]float32, pixels), slope: make([]float32, pixels),
		marks: make([]uint8, pixels), labels: make([]uint8, pixels),
	}
}

// study sets gradient from one example's weighted cross-entropy.
func (d *desk) study(gradient []float64, e example, p pose) {
	rows := e.rows(p)
	d.learner.Score(d.scores, rows, 0)
	for y := range height {
		row, first, step := p.place(y)
		for x := range width {
			d.labels[y*width+x] = e.truth[row*width+first+step*x]
		}
	}
	crossEntropySlope(d.slope, d.scores, d.labels, e.weight/(width*height))
	clear(gradient)
	d.learner.AddGradient(gradient, rows, d.slope)
	picture.MarkPositive(d.marks, d.scores)
	d.counts.Add(d.marks, d.labels)
}

func descend(net *network.Network, examples []example, steps int, random *rand.Rand) {
	desks := make([]*desk, parallel.Workers(0))
	for i := range desks {
		desks[i] = newDesk(net)
	}
	var gradients [batchSize][]float64
	for i := range gradients {
		gradients[i] = make([]float64, len(net.Weights))
	}
	var adam network.Adam
	usual := 1.0
	for step := 1; step <= steps; step++ {
		var picks [batchSize]example
		var poses [batchSize]pose
		for i := range picks {
			picks[i], poses[i] = examples[random.IntN(len(examples))], randomPose(random)
		}
		parallel.For(0, batchSize, func(worker, i int) { desks[worker].study(gradients[i], picks[i], poses[i]) })
		for _, gradient := range gradients[1:] {
			floats.Add(gradients[0], gradient)
		}
		length := floats.Norm(gradients[0], 2)
		allowed := min(length, longestStep*usual)
		floats.Scale(allowed/length, gradients[0])
		usual += 0.02 * (allowed - usual)
		left := float64(steps-step) / float64(steps)
		adam.Step(net.Weights, gradients[0], topRate*min(float64(step)/warmUp, 1, math.Max(left/0.7, 0.005)))
		if step%1000 == 0 {
			report(step, desks)
		}
	}
}

func report(step int, desks []*desk) {
	var counts metrics.Counts
	for _, d := range desks {
		counts.Merge(d.counts)
		d.counts = metrics.Counts{}
	}
	log.Printf("step %d: F-measure %.4f", step, counts.FMeasure())
}
