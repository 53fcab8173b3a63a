package sink

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/model/plate"
	"github.com/bgsplit/bgsplit/internal/sink/pngfile"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// PlateSamples is the most frames that are kept for the plate. When there are
// that many, every other one goes, so they are always spread over all so far.
const PlateSamples = 40

var sampleFormat = state.Format{Kind: "plate sample", Version: 1}

// A plateMaker keeps its samples in memory, and at a checkpoint stores the new ones.
type plateMaker struct {
	setup   Setup
	path    string
	samples map[int]plate.Sample // by the count of frames before them
	saved   struct{ Frames, Stride int }
	// stored has the samples of the last two checkpoints, since the last may not have reached the disk.
	stored [2][]int
}

// Plate writes one picture of the empty scene.
func Plate(setup Setup, path string, saved json.RawMessage) (*Files, error) {
	p := &plateMaker{setup: setup, path: path, samples: map[int]plate.Sample{}}
	p.saved.Stride = 1
	if err := restore(saved, &p.saved); err != nil {
		return nil, err
	}
	for index := 0; index < p.saved.Frames; index += max(p.saved.Stride, 1) {
		sample := p.newSample()
		if err := sampleFormat.Load(p.fileOf(index), new(any), func(r io.Reader) error {
			return state.Read(r, func(a *state.Archive) { a.Bytes(sample.Pix, sample.Painted) })
		}); err != nil {
			return nil, fmt.Errorf("the checkpoint is damaged: %w", err)
		}
		p.samples[index], p.stored[0] = sample, append(p.stored[0], index)
	}
	return &Files{Writers: inOrder(p.write), NeedsImage: true, Checkpoint: p.checkpoint, finish: p.finish}, nil
}

func (p *plateMaker) newSample() plate.Sample {
	pixels := p.setup.Info.Width * p.setup.Info.Height
	return plate.Sample{Pix: make([]byte, 3*pixels), Painted: make([]byte, pixels)}
}

func (p *plateMaker) fileOf(index int) string {
	return filepath.Join(p.setup.Dir, journalFolder, "plate", strconv.Itoa(index))
}

func (p *plateMaker) write(f *Frame) error {
	index := p.saved.Frames
	if p.saved.Frames++; len(p.samples) == PlateSamples && index%p.saved.Stride == 0 {
		p.saved.Stride *= 2
		maps.DeleteFunc(p.samples, func(index int, _ plate.Sample) bool { return index%p.saved.Stride != 0 })
	}
	if index%p.saved.Stride != 0 {
		return nil
	}
	// Blur and shade reach past an object's outline, by about this share of the frame's width.
	const margin = 0.01
	sample, width, height := p.newSample(), f.Image.Width, f.Image.Height
	reach := 1 + int(margin*float64(width))
	for from, to := range f.Result.Runs() {
		row := from / width
		for y := max(row-reach, 0); y <= min(row+reach, height-1); y++ {
			picture.Mark(sample.Painted[y*width:][max(from-row*width-reach, 0):min(to-row*width+reach, width)])
		}
	}
	copy(sample.Pix, f.Image.Pix)
	background := f.Result.Background().Pix
	for from, to := range picture.Runs(sample.Painted) {
		copy(sample.Pix[3*from:3*to], background[3*from:])
	}
	p.samples[index] = sample
	return nil
}

func (p *plateMaker) checkpoint() (json.RawMessage, error) {
	now := slices.Sorted(maps.Keys(p.samples))
	if err := os.MkdirAll(filepath.Dir(p.fileOf(0)), 0o777); err != nil {
		return nil, cannotWrite(p.path, err)
	}
	for _, index := range now {
		if sample := p.samples[index]; !slices.Contains(p.stored[0], index) {
			if err := output.Write(p.fileOf(index), sampleFormat.Content(nil, func(w io.Writer) error {
				_, err := io.Copy(w, io.MultiReader(bytes.NewReader(sample.Pix), bytes.NewReader(sample.Painted)))
				return err
			})); err != nil {
				return nil, err
			}
		}
	}
	for _, index := range p.stored[1] {
		if !slices.Contains(p.stored[0], index) {
			_ = os.Remove(p.fileOf(index)) // one that stays goes when the run ends
		}
	}
	p.stored = [2][]int{now, p.stored[0]}
	return json.Marshal(p.saved)
}

func (p *plateMaker) finish(End) error {
	var samples []plate.Sample
	for _, index := range slices.Sorted(maps.Keys(p.samples)) {
		samples = append(samples, p.samples[index])
	}
	if samples == nil {
		return nil
	}
	info := p.setup.Info
	pix := plate.Compose(samples, info.Width, info.Height, p.setup.Writers)
	return output.WriteFile(p.path, pngfile.NewPictures(info.Width, info.Height).Encode(pix))
}
