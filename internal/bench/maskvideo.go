package bench

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/metrics"
)

const (
	// ringing is how far compression moves most pixels of a mask from their level.
	ringing = 32
	// strayShare bounds the bright pixels that are near no level of a mask. Of real footage, half are.
	strayShare = 1.0 / 3
	// blackShare is the least that masks have of background. A grey road would pass for shadow.
	blackShare = 0.1
)

// A maskVideo may be lossy, so its pixels go to the nearest of the levels that it uses.
type maskVideo struct {
	reader
	least byte // of foreground
}

// openMaskVideo reads the video through, to learn its levels.
func openMaskVideo(ctx context.Context, path string) (*maskVideo, error) {
	v := &maskVideo{reader: reader{ctx: ctx, path: path}}
	defer v.Close()
	var levels histogram
	for index := 0; ; index++ {
		frame, err := v.frame(index)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, level := range brightness(frame).Pix {
			levels[level]++
		}
	}
	var ok bool
	if v.least, ok = levels.leastForeground(); !ok {
		return nil, fmt.Errorf("%s is not a video of masks: those are black and white, perhaps with %d for shadow", path, metrics.MaskShadow)
	}
	return v, nil
}

// brightness is the largest channel, so that a mask may be in any pure colour.
func brightness(frame *frames.Frame) *image.Gray {
	grey := image.NewGray(image.Rect(0, 0, frame.Width, frame.Height))
	for i := range grey.Pix {
		grey.Pix[i] = max(frame.Pix[3*i], frame.Pix[3*i+1], frame.Pix[3*i+2])
	}
	return grey
}

type histogram [256]int64

func (h *histogram) sum(from, to int) (pixels int64) {
	for _, n := range h[from : to+1] {
		pixels += n
	}
	return pixels
}

// leastForeground is the level from which a pixel is foreground, if these are masks.
func (h *histogram) leastForeground() (level byte, ok bool) {
	const shadow = metrics.MaskShadow
	if lit := h.sum(1, 255); slices.Contains(h[1:], lit) { // at most one value besides black, as in a folder
		return 1, true
	}
	bright, shaded, white := h.sum(ringing+1, 255), h.sum(shadow-ringing, shadow+ringing), h.sum(255-ringing, 255)
	ok = float64(bright-shaded-white) <= strayShare*float64(bright) && (white > 0 || bright == 0) &&
		float64(h.sum(0, ringing)) >= blackShare*float64(h.sum(0, 255))
	// Blurred outlines fall evenly between black and white, but shadows make a peak.
	if beside := h.sum(shadow-2*ringing, shadow+2*ringing) - shaded; shaded > 2*beside {
		return (shadow + 255) / 2, ok
	}
	return 256 / 2, ok
}

// Mask makes a maskVideo a metrics.Sequence.
func (v *maskVideo) Mask(index int) (*image.Gray, error) {
	frame, err := v.frame(index)
	if err != nil {
		return nil, err
	}
	mask := brightness(frame)
	for i, level := range mask.Pix {
		if level < v.least {
			mask.Pix[i] = 0
		}
	}
	return mask, nil
}

func (v *maskVideo) Score(ctx context.Context, truth *metrics.Truth, _ int) (metrics.Score, error) {
	return truth.ScoreSequence(ctx, v.path, v)
}

func (v *maskVideo) pictures(truth *metrics.Truth, f metrics.Frame, index int) (mask, labels *image.Gray, err error) {
	if mask, err = v.Mask(index); err != nil {
		return nil, nil, err
	}
	labels, err = truth.Labels(f, mask.Rect.Size())
	return mask, labels, err
}
