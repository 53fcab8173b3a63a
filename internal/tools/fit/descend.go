package main

import (
	"errors"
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
	warmUp    = 300
	// A step's gradient is cut to this many times the usual length.
	longestStep = 2
	// validations is how often in a round the held-out examples are scored.
	validations = 5
)

// A fitter changes a network to suit a set of examples.
type fitter struct {
	net     *network.Network
	set     *exampleSet
	workers []*worker
}

// A worker is the scratch space of one core.
type worker struct {
	learner       *network.Learner
	storage       []uint8
	scores, slope [width * height]float32
	marks         [width * height]uint8
	err           error
}

func newFitter(net *network.Network, set *exampleSet) *fitter {
	f := &fitter{net: net, set: set}
	for range parallel.Workers(0) {
		f.workers = append(f.workers, &worker{learner: net.NewLearner(), storage: make([]uint8, (set.features+1)*width*height)})
	}
	return f
}

// score reads each part of an example, scores it and visits it.
func (f *fitter) score(w *worker, e example, mirrored bool, visit func(p part)) {
	for _, size := range e.sizes {
		p := f.set.part(w.storage, size)
		if _, err := f.set.file.ReadAt(p.data, e.offset); err != nil {
			w.err = err
			return
		}
		if e.offset += int64(len(p.data)); mirrored {
			p.mirror()
		}
		w.learner.Score(w.scores[:], p.X, p.X, p.Y, p.rows, 0, nil)
		visit(p)
	}
}

// differentiate sets gradient from one example's weighted cross-entropy.
func (f *fitter) differentiate(w *worker, gradient []float64, e example, mirrored bool) {
	clear(gradient)
	f.score(w, e, mirrored, func(p part) {
		crossEntropySlope(w.slope[:len(p.truth)], w.scores[:], p.truth, e.weight/(width*height))
		w.learner.AddGradient(gradient, p.rows, w.slope[:])
	})
}

func (f *fitter) descend(steps int, topRate float64, random *rand.Rand) error {
	var gradients [batchSize][]float64
	for i := range gradients {
		gradients[i] = make([]float64, len(f.net.Weights))
	}
	var adam network.Adam
	var waiting []example
	examples, usual := f.set.training, 1.0
	for step := 0; ; step++ {
		if step%max(steps/validations, 1) == 0 || step == steps {
			if err := f.validate(step); err != nil || step == steps {
				return err
			}
		}
		if len(waiting) < batchSize {
			random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
			waiting = examples
		}
		parallel.For(0, batchSize, func(w, i int) { f.differentiate(f.workers[w], gradients[i], waiting[i], i%2 == 1) })
		waiting = waiting[batchSize:]
		for _, gradient := range gradients[1:] {
			floats.Add(gradients[0], gradient)
		}
		length := floats.Norm(gradients[0], 2)
		allowed := min(length, longestStep*usual)
		floats.Scale(allowed/max(length, 1e-12), gradients[0])
		usual += 0.02 * (allowed - usual)
		left := float64(steps-step) / float64(steps)
		adam.Step(f.net.Weights, gradients[0], topRate*min(float64(step+1)/warmUp, 1, math.Max(left/0.7, 0.005)))
	}
}

// validate prints the F-measure of the held-out examples: over all pixels, and as a mean over those with objects.
func (f *fitter) validate(step int) (err error) {
	each := make([]metrics.Counts, len(f.set.validation))
	parallel.For(0, len(each), func(worker, i int) {
		w := f.workers[worker]
		f.score(w, f.set.validation[i], false, func(p part) {
			for at, label := range p.truth {
				if label > unknown {
					p.truth[at] = picture.Marked
				}
			}
			picture.MarkPositive(w.marks[:len(p.truth)], w.scores[:])
			each[i].Add(w.marks[:len(p.truth)], p.truth)
		})
	})
	var all metrics.Counts
	var sum, count float64
	for _, counts := range each {
		if all.Merge(counts); counts.TP+counts.FN > 0 {
			sum, count = sum+counts.FMeasure(), count+1
		}
	}
	log.Printf("step %d: F-measure %.4f, and %.4f a frame", step, all.FMeasure(), sum/count)
	for _, w := range f.workers {
		err = errors.Join(err, w.err)
	}
	return err
}
