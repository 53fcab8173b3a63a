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

// A worker is the scratch space of one core.
type worker struct {
	learner       *network.Learner
	scores, slope [width * height]float32
	marks         [width * height]uint8
	counts        metrics.Counts
}

// differentiate sets gradient from one example's weighted cross-entropy.
func (w *worker) differentiate(gradient []float64, e example) {
	clear(gradient)
	for _, p := range e.parts {
		pixels := len(p.truth)
		w.learner.Score(w.scores[:], p.width, p.width, p.height, p.rows, 0, nil)
		crossEntropySlope(w.slope[:pixels], w.scores[:], p.truth, e.weight/(width*height))
		w.learner.AddGradient(gradient, p.rows, w.slope[:])
		picture.MarkPositive(w.marks[:pixels], w.scores[:])
		w.counts.Add(w.marks[:pixels], p.truth)
		p.mirror()
	}
}

func descend(net *network.Network, examples []example, steps int, random *rand.Rand) {
	workers := make([]*worker, parallel.Workers(0))
	for i := range workers {
		workers[i] = &worker{learner: net.NewLearner()}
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
		parallel.For(0, batchSize, func(w, i int) { workers[w].differentiate(gradients[i], waiting[i]) })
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
			report(step, workers)
		}
	}
}

func report(step int, workers []*worker) {
	var counts metrics.Counts
	for _, w := range workers {
		counts.Merge(w.counts)
		w.counts = metrics.Counts{}
	}
	log.Printf("step %d: F-measure %.4f", step, counts.FMeasure())
}
