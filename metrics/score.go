package metrics

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/bgsplit/bgsplit/internal/indexed"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// A Frame is one scored frame.
type Frame struct {
	// Number is the number of the mask.
	Number              int
	MaskPath, TruthPath string
	Counts
}

// A Score is the counts of a video: in sum, and for each scored frame in order.
type Score struct {
	Counts
	Frames []Frame
}

// Score counts the numbered masks in a folder against the truth, on that many
// threads, or on every core for 0. A scored frame without a mask is an error;
// masks of other frames are not read.
func (t *Truth) Score(ctx context.Context, masks string, threads int) (Score, error) {
	frames, err := t.match(masks)
	if err != nil {
		return Score{}, err
	}
	pairs := make([]pair, parallel.Workers(threads))
	reads := make([]reading, len(frames))
	parallel.For(threads, len(frames), func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		p := &pairs[worker]
		if reads[i] = t.read(p, frames[i]); reads[i].err == nil {
			frames[i].Add(p.mask.Pix, p.truth.Pix)
		}
	})
	score := Score{Frames: frames}
	var all reading
	for i, r := range reads {
		if err := cmp.Or(ctx.Err(), r.err, all.mask.merge(r.mask), all.truth.merge(r.truth)); err != nil {
			return Score{}, err
		}
		score.Merge(frames[i].Counts)
	}
	if score.Pixels() == 0 {
		return Score{}, fmt.Errorf("nothing to score: from %s on, every pixel is unknown or outside the region", frames[0].TruthPath)
	}
	return score, nil
}

// Pictures reads a frame as it was scored: a mask of 0 and 255, and truth in
// CDnet's labels with the region applied.
func (t *Truth) Pictures(f Frame) (mask, truth *image.Gray, err error) {
	var p pair
	if err := t.read(&p, f).err; err != nil {
		return nil, nil, err
	}
	gray := func(p *indexed.Picture) *image.Gray {
		return &image.Gray{Pix: p.Pix, Stride: p.Width, Rect: image.Rect(0, 0, p.Width, p.Height)}
	}
	return gray(&p.mask), gray(&p.truth), nil
}

type pair struct{ mask, truth indexed.Picture }

// A reading is what must agree from frame to frame.
type reading struct {
	mask, truth foreground
	err         error
}

func (t *Truth) read(p *pair, f Frame) (r reading) {
	if r.truth, r.err = readLabels(&p.truth, f.TruthPath, truthLabel); r.err != nil {
		return r
	}
	if r.mask, r.err = readLabels(&p.mask, f.MaskPath, maskLabel); r.err != nil {
		return r
	}
	if p.mask.Width != p.truth.Width || p.mask.Height != p.truth.Height {
		r.err = fmt.Errorf("%s is %dx%d but %s is %dx%d",
			f.MaskPath, p.mask.Width, p.mask.Height, f.TruthPath, p.truth.Width, p.truth.Height)
		return r
	}
	r.err = t.region.apply(&p.truth)
	return r
}
