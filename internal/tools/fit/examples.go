package main

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/samples"
)

const (
	width, height = 192, 128
	// Each scene's first frames teach a background model; the rest are examples.
	learnedFrames, exampleFrames = 12, 6
)

// An example is the parts of a frame that the network would be shown.
type example struct {
	parts []part
	// weight makes a frame of small objects count nearly as much as one of
	// large objects, as it does in a mean of F-measures.
	weight float32
}

// A part has the features of a box, row by row as bytes, and its truth.
type part struct {
	width, height   int
	features, truth []uint8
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
		grid.Reduce(pictures[i], grid.Packed(pix))
	}
	// The model starts from the bare scene: the network is to judge frames
	// against a background that is right, not to second-guess it.
	model := background.Initialise(bare(renderer, grid), background.Options{
		Solver: background.VideoSolver(decompose.Options{Threads: 1}), DenseFrames: renderer.Frames,
	})
	back := picture.New(width, height)
	var examples []example
	for i, frame := range pictures {
		if i == learnedFrames {
			if err := model.Fit(ctx, i); err != nil {
				return nil, err
			}
		}
		model.Follow(model.Explain(back, frame))
		if i < learnedFrames {
			model.Observe(i, frame, back, truths[i])
		} else {
			examples = append(examples, newExample(frame, back, model.Noise, truths[i]))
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
		grid.Reduce(pictures[i], grid.Packed(pix))
	}
	renderer.Objects = objects
	return pictures
}

func newExample(frame, back *picture.Picture, noise background.Noise, truth []uint8) (e example) {
	row := make([]float32, mask.FeatureCount*width)
	for _, box := range new(mask.Gate).Boxes(&mask.View{Frame: frame, Background: back}, noise, nil) {
		p, rows := part{width: box.Dx(), height: box.Dy()}, mask.Features(frame, back, noise, box)
		p.features = make([]uint8, mask.FeatureCount*p.width*p.height)
		for y := range p.height {
			rows(row, width, y)
			for f := range mask.FeatureCount {
				pack(p.feature(f, y), row[f*width:])
			}
			p.truth = append(p.truth, truth[(box.Min.Y+y)*width:][box.Min.X:box.Max.X]...)
		}
		e.parts = append(e.parts, p)
	}
	e.weight = float32(math.Pow(1500/float64(bytes.Count(truth, []byte{picture.Marked})+500), 0.6))
	return e
}

func (p part) feature(f, y int) []uint8 {
	return p.features[(y*mask.FeatureCount+f)*p.width:][:p.width]
}

func (p part) rows(dst []float32, pitch, y int) {
	for f := range mask.FeatureCount {
		unpack(dst[f*pitch:][:p.width], p.feature(f, y))
	}
}

// mirror turns the part round in place, which makes another example of it.
func (p part) mirror() {
	for row := range slices.Chunk(p.features, p.width) {
		slices.Reverse(row)
	}
	for row := range slices.Chunk(p.truth, p.width) {
		slices.Reverse(row)
	}
}
