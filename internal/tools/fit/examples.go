package main

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sync/atomic"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

const (
	// examplesPerClip are few, since a clip's frames are much alike.
	examplesPerClip = 8
	// One video in so many is held out for validation.
	heldOut = 25
	// Boxes are cropped to this size.
	width, height = 192, 128
)

// An example is the parts of a frame that the network was shown. They lie in a file, one after another.
type example struct {
	offset int64
	sizes  []image.Point
	// weight makes a frame of small objects count nearly as much as one of
	// large objects, as it does in a mean of F-measures.
	weight float32
}

// An exampleSet keeps its examples on disk.
type exampleSet struct {
	file                 *os.File
	size                 atomic.Int64
	features             int
	training, validation []example
}

func (s *exampleSet) gather(ctx context.Context, videos []video, cache string, round int) error {
	found, failures := make([][]example, len(videos)), make([]error, len(videos))
	parallel.For(0, len(videos), func(_, at int) {
		clips, err := videos[at].clips(ctx, cache)
		for i, clip := range clips {
			examples, failure := s.watch(ctx, videos[at].Camera, clip, rand.New(rand.NewPCG(clip.Seed, uint64(round*clipsPerVideo+i))))
			found[at], err = append(found[at], examples...), errors.Join(err, failure)
		}
		failures[at] = err
	})
	for at, examples := range found {
		if videos[at].number%heldOut == 0 {
			s.validation = append(s.validation, examples...)
		} else {
			s.training = append(s.training, examples...)
		}
	}
	return errors.Join(failures...)
}

// watch runs the engine on a clip in one of the ways that users do, and keeps some of what it sees.
func (s *exampleSet) watch(ctx context.Context, camera mask.Camera, clip clip, random *rand.Rand) (examples []example, err error) {
	engine, err := subtract.New(subtract.Options{FPS: []float64{8, 15, 25, 25}[random.IntN(4)], Solver: decompose.Options{Threads: 1}})
	if err != nil {
		return nil, err
	}
	// An empty opening stands for a long video, whose background is well known.
	empty := clip.Objects[0].From
	primed := empty
	if empty == 0 {
		primed = []int{0, clip.Frames / 2, clip.Frames, clip.Frames, clip.Frames, clip.Frames}[random.IntN(6)]
	}
	if primed > 0 {
		if err := engine.Prime(ctx, clip.frames[:primed]); err != nil {
			return nil, err
		}
	}
	first := 0
	if empty > 0 || primed == 0 { // nothing could be right about the very first
		first = empty + 1
	}
	wanted := random.Perm(clip.Frames - first)[:examplesPerClip]
	var failure error
	_, err = engine.ApplyAll(mask.WithWatcher(ctx, func(index int, v *mask.View, pose align.Pose) {
		if v.Camera() == camera && len(v.Boxes) > 0 && slices.Contains(wanted, index-first) {
			e, err := s.add(varied(*v, random), fairTruth(v, alignedTruth(clip.truths[index], pose, clip.Width)), random)
			examples, failure = append(examples, e), errors.Join(failure, err)
		}
	}), clip.frames[:first+slices.Max(wanted)+1])
	return examples, errors.Join(err, failure)
}

// varied gives some views what short clips lack: a long history of traffic, or a low frame rate.
func varied(v mask.View, random *rand.Rand) *mask.View {
	if v.Camera() == mask.Moving {
		return &v
	}
	if random.IntN(6) == 0 {
		v.Previous = v.Earlier
	}
	if random.IntN(3) > 0 {
		return &v
	}
	stride, slope, phase := v.Frame.Width, random.NormFloat64(), 7*random.Float64()
	for _, plane := range []*[]float32{&v.Noise.Brighter, &v.Noise.Darker} {
		*plane = slices.Clone(*plane)
		deviation := 40 * random.Float64()
		for at := range *plane {
			busy := deviation * max(0.5+0.7*math.Sin((float64(at%stride)+slope*float64(at/stride))/40+phase), 0)
			(*plane)[at] += float32(busy * busy)
		}
	}
	return &v
}

func (s *exampleSet) add(v *mask.View, truth []uint8, random *rand.Rand) (e example, err error) {
	var data []uint8
	row, stride := make([]float32, s.features*width), v.Frame.Width
	for _, box := range v.Boxes {
		size := image.Pt(min(box.Dx(), width), min(box.Dy(), height))
		corner := box.Min.Add(image.Pt(random.IntN(box.Dx()-size.X+1), random.IntN(box.Dy()-size.Y+1)))
		p, rows := s.part(make([]uint8, s.partLength(size)), size), v.Features(image.Rectangle{Min: corner, Max: corner.Add(size)})
		for y := range size.Y {
			rows(row, width, y)
			for f := range s.features {
				pack(p.feature(f, y), row[f*width:])
			}
			copy(p.truth[y*size.X:][:size.X], truth[(corner.Y+y)*stride+corner.X:])
		}
		data, e.sizes = append(data, p.data...), append(e.sizes, size)
	}
	e.weight = float32(math.Pow(1500/float64(bytes.Count(truth, []byte{picture.Marked})+300), 0.6))
	e.offset = s.size.Add(int64(len(data))) - int64(len(data))
	_, err = s.file.WriteAt(data, e.offset)
	return e, err
}

// A part has the features of a box, row by row as bytes, and then its truth.
type part struct {
	image.Point
	features    int
	data, truth []uint8
}

func (s *exampleSet) partLength(size image.Point) int { return (s.features + 1) * size.X * size.Y }

func (s *exampleSet) part(storage []uint8, size image.Point) part {
	data := storage[:s.partLength(size)]
	return part{size, s.features, data, data[s.features*size.X*size.Y:]}
}

func (p part) feature(f, y int) []uint8 { return p.data[(y*p.features+f)*p.X:][:p.X] }

func (p part) rows(dst []float32, pitch, y int) {
	for f := range p.features {
		unpack(dst[f*pitch:][:p.X], p.feature(f, y))
	}
}

// mirror turns the part round in place, which makes another example of it.
func (p part) mirror() {
	for row := range slices.Chunk(p.data, p.X) {
		slices.Reverse(row)
	}
}
