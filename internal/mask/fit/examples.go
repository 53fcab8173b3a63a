package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/background"
	"github.com/bgsplit/bgsplit/internal/mask"
	"github.com/bgsplit/bgsplit/internal/network"
	"github.com/bgsplit/bgsplit/internal/picture"
	"github.com/bgsplit/bgsplit/samples"
)

const (
	width, height = 192, 128
	// Each scene's first frames teach a background model; the rest are examples.
	learnedFrames, exampleFrames = 12, 6
)

// An example is a frame's features, as bytes, and its truth.
type example struct {
	features []int8
	truth    []uint8
	// weight makes a frame of small objects count nearly as much as one of
	// large objects, as it does in a mean of F-measures.
	weight float32
}

// examplesOf runs the real background model on a random scene, with the truth
// in place of the masks.
func examplesOf(ctx context.Context, seed uint64) ([]example, error) {
	renderer := samples.NewRenderer(samples.Random(seed, width, height, learnedFrames+exampleFrames))
	grid := picture.NewGrid(width, height, 1)
	pictures, truths := make([]*picture.Picture, renderer.Frames), make([][]uint8, renderer.Frames)
	for i := range pictures {
		var pix []uint8
		pix, truths[i] = renderer.Frame(i)
		for at, label := range truths[i] {
			truths[i][at] = label / samples.Foreground * picture.Marked
		}
		pictures[i] = picture.New(width, height)
		grid.Reduce(pictures[i], pix)
	}
	// The guess is made from the bare scene: the network is to judge frames
	// against a background that is right, not to second-guess it.
	model := background.Guess(bare(renderer, grid), background.Options{
		Solver: background.VideoSolver(decompose.Options{Threads: 1}), Span: renderer.Frames,
	})
	back := picture.New(width, height)
	var examples []example
	for i, frame := range pictures {
		if i == learnedFrames {
			if err := model.Fit(ctx, i); err != nil {
				return nil, err
			}
		}
		light := model.Project(frame)
		model.Follow(light)
		model.Render(back, light)
		if i < learnedFrames {
			model.Observe(i, frame, back, truths[i])
		} else {
			examples = append(examples, newExample(mask.Features(frame, back, model.Noise), truths[i]))
		}
	}
	return examples, nil
}

func bare(renderer *samples.Renderer, grid *picture.Grid) (pictures []*picture.Picture) {
	objects := renderer.Objects
	renderer.Objects = nil
	for i := range 3 {
		pix, _ := renderer.Frame(-1 - 3*i)
		pictures = append(pictures, picture.New(width, height))
		grid.Reduce(pictures[i], pix)
	}
	renderer.Objects = objects
	return pictures
}

func newExample(rows network.Rows, truth []uint8) example {
	e := example{truth: truth, features: make([]int8, 0, mask.FeatureCount*len(truth))}
	row := make([][]float32, mask.FeatureCount)
	for f := range row {
		row[f] = make([]float32, width)
	}
	for y := range height {
		rows(row, y)
		for _, values := range row {
			for _, value := range values {
				e.features = append(e.features, int8(uint8(value*127+128.5)-128))
			}
		}
	}
	area := 0
	for from, to := range picture.Spans(truth) {
		area += to - from
	}
	e.weight = float32(math.Pow(1500/float64(area+500), 0.6))
	return e
}

// A pose is one of the four ways to mirror an example.
type pose struct{ mirrored, upsideDown bool }

func randomPose(random *rand.Rand) pose { return pose{random.IntN(2) == 0, random.IntN(6) == 0} }

// place gives where row y starts in the example, and the step along it.
func (p pose) place(y int) (row, first, step int) {
	if p.upsideDown {
		y = height - 1 - y
	}
	if p.mirrored {
		return y, width - 1, -1
	}
	return y, 0, 1
}

func (e example) rows(p pose) network.Rows {
	return func(dst [][]float32, y int) {
		row, first, step := p.place(y)
		for f := range dst {
			values, out, at := (*[width]int8)(e.features[(row*mask.FeatureCount+f)*width:]), (*[width]float32)(dst[f]), first
			for x := range out {
				out[x] = float32(values[at]) * (1.0 / 127)
				at += step
			}
		}
	}
}
