package main

import (
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/model/network"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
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
	scores, slope [width * height]float32
	marks         [width * height]uint8
	counts        metrics.Counts
}

// study sets gradient from one example's weighted cross-entropy.
func (d *desk) study(gradient []float64, e example) {
	clear(gradient)
	for _, p := range e.parts {
		pixels := len(p.truth)
		d.learner.Score(d.scores[:], p.width, p.width, p.height, p.rows, 0, nil)
		crossEntropySlope(d.slope[:pixels], d.scores[:], p.truth, e.weight/(width*height))
		d.learner.AddGradient(gradient, p.rows, d.slope[:])
		picture.MarkPositive(d.marks[:pixels], d.scores[:])
		d.counts.Add(d.marks[:pixels], p.truth)
		p.mirror()
	}
}

func descend(net *network.Network, examples []example, steps int, random *rand.Rand) {
	desks := make([]*desk, parallel.Workers(0))
	for i := range desks {
		desks[i] = &desk{learner: net.NewLearner()}
	}
	var gradients [batchSize][]float64
	for i := range gradients {
		gradients[i] = make([]float64, len(net.Weights))
	}
	var adam network.Adam
	var waiting []example
	usual := 1.0
	for step := 1; step <= steps; step++ {
		if len(waiting) < batchSize {
			random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
			waiting = examples
		}
		parallel.For(0, batchSize, func(worker, i int) { desks[worker].study(gradients[i], waiting[i]) })
		waiting = waiting[batchSize:]
		for _, gradient := range gradients[1:] {
			floats.Add(gradients[0], gradient)
		}
		length := floats.Norm(gradients[0], 2)
		allowed := min(length, longestStep*usual)
		floats.Scale(allowed/max(length, 1e-12), gradients[0])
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
