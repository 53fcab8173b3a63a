package metrics

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/bgsplit/bgsplit/internal/dataset/indexed"
	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// A Sequence gives masks that have no numbers, such as a video's: one for each
// frame of the input, from its first.
type Sequence interface {
	// Mask returns the mask with that index, counted from 0, or io.EOF past the
	// last. Any value but 0 is foreground. Indices rise from call to call.
	Mask(index int) (*image.Gray, error)
}

// ScoreSequence is Score for masks that are not in a folder. The name stands for them in errors.
func (t *Truth) ScoreSequence(ctx context.Context, name string, masks Sequence) (Score, error) {
	indices, err := t.Indices()
	if err != nil {
		return Score{}, err
	}
	frames, reads := make([]Frame, len(t.files)), make([]reading, len(t.files))
	var truth indexed.Picture
	for i, file := range t.files {
		frames[i] = Frame{Number: file.Number, MaskPath: name, TruthPath: file.Path}
		if t.fromZero {
			frames[i].Number++
		}
		mask, err := masks.Mask(indices[i])
		if errors.Is(err, io.EOF) {
			err = fmt.Errorf("%s ends before its frame %d, which %s labels", name, indices[i]+1, file.Path)
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return Score{}, err
		}
		if reads[i].truth, err = t.readTruth(&truth, frames[i], mask.Rect.Size()); err != nil {
			return Score{}, err
		}
		for y := range truth.Height {
			frames[i].Add(mask.Pix[y*mask.Stride:][:truth.Width], truth.Pix[y*truth.Width:][:truth.Width])
		}
	}
	score, _, err := total(frames, reads)
	return score, err
}

// Indices gives each scored frame's place in the input, counted from 0, in the order of Score.Frames.
func (t *Truth) Indices() ([]int, error) {
	var pictures []numbered.File
	if input, err := t.video.Input(); err == nil && !t.video.FromFile() {
		if pictures, err = numbered.List(input); err != nil {
			return nil, err
		}
	}
	indices := make([]int, len(t.files))
	for i, file := range t.files {
		indices[i] = file.Number - t.first
		if len(pictures) == 0 {
			continue
		}
		var found bool
		if indices[i], found = findNumber(pictures, file.Number); !found {
			return nil, fmt.Errorf("%s labels a picture that the input lacks; its pictures are numbered %s", file.Path, span(pictures))
		}
	}
	return indices, nil
}
