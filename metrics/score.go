package metrics

import (
	"cmp"
	"context"
	"fmt"
	"image"

	"github.com/bgsplit/bgsplit/internal/dataset/indexed"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// A Frame is one scored frame.
type Frame struct {
	// Number is the number of the mask.
	Number              int
	MaskPath, TruthPath string
	Counts

	shaded bool // MaskShadow is background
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
	score, marked, err := t.count(ctx, frames, threads, true)
	if err == nil && !marked { // MaskShadow may then be these masks' foreground
		score, _, err = t.count(ctx, frames, threads, false)
	}
	return score, err
}

func (t *Truth) count(ctx context.Context, frames []Frame, threads int, shaded bool) (score Score, marked bool, err error) {
	pairs := make([]pair, parallel.Workers(threads))
	reads := make([]reading, len(frames))
	parallel.For(threads, len(frames), func(worker, i int) {
		if reads[i].err = ctx.Err(); reads[i].err != nil {
			return
		}
		p := &pairs[worker]
		frames[i].Counts, frames[i].shaded = Counts{}, shaded
		if reads[i] = t.read(p, frames[i]); reads[i].err == nil {
			frames[i].Add(p.mask.Pix, p.truth.Pix)
		}
	})
	return total(frames, reads)
}

// total sums the frames, and reports whether any mask file has foreground.
func total(frames []Frame, reads []reading) (score Score, marked bool, err error) {
	score.Frames = frames
	var all reading
	for i, r := range reads {
		if err := cmp.Or(r.err, all.mask.merge(r.mask), all.truth.merge(r.truth)); err != nil {
			return Score{}, false, err
		}
		score.Merge(frames[i].Counts)
	}
	if score.Pixels() == 0 {
		return Score{}, false, fmt.Errorf("nothing to score: from %s on, every pixel is unknown or outside the region", frames[0].TruthPath)
	}
	return score, all.mask != foreground{}, nil
}

// Pictures reads a frame as Score did: a mask of 0 and 255, and truth in
// CDnet's labels with the region applied.
func (t *Truth) Pictures(f Frame) (mask, truth *image.Gray, err error) {
	var p pair
	if err := t.read(&p, f).err; err != nil {
		return nil, nil, err
	}
	return gray(&p.mask), gray(&p.truth), nil
}

// Labels reads the truth alone, as for a frame of ScoreSequence. It must be of the given size.
func (t *Truth) Labels(f Frame, size image.Point) (*image.Gray, error) {
	var p indexed.Picture
	if _, err := t.readTruth(&p, f, size); err != nil {
		return nil, err
	}
	return gray(&p), nil
}

func gray(p *indexed.Picture) *image.Gray {
	return &image.Gray{Pix: p.Pix, Stride: p.Width, Rect: image.Rect(0, 0, p.Width, p.Height)}
}

type pair struct{ mask, truth indexed.Picture }

// A reading is what must agree from frame to frame.
type reading struct {
	mask, truth foreground
	err         error
}

func (t *Truth) read(p *pair, f Frame) (r reading) {
	label := maskLabel
	if f.shaded {
		label = shadedMaskLabel
	}
	if r.mask, r.err = readLabels(&p.mask, f.MaskPath, label); r.err == nil {
		r.truth, r.err = t.readTruth(&p.truth, f, image.Pt(p.mask.Width, p.mask.Height))
	}
	return r
}

// readTruth reads the labels that go with a mask of that size.
func (t *Truth) readTruth(p *indexed.Picture, f Frame, mask image.Point) (foreground, error) {
	found, err := readLabels(p, f.TruthPath, truthLabel)
	if err != nil {
		return found, err
	}
	if mask != image.Pt(p.Width, p.Height) {
		return found, fmt.Errorf("%s is %dx%d but %s is %dx%d", f.MaskPath, mask.X, mask.Y, f.TruthPath, p.Width, p.Height)
	}
	return found, t.region.apply(p)
}
