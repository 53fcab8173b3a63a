package bench

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"golang.org/x/image/draw"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/sink/page"
	"github.com/bgsplit/bgsplit/metrics"
)

const (
	examplesShown = 3
	exampleSide   = 640 // at most, so that the report of a whole data set stays small
)

// An example is a frame with its errors coloured.
type example struct {
	metrics.Frame
	JPEG []byte
}

// A tint is laid over the grey frame where the mask and the truth meet in one way.
type tint struct {
	Meaning string
	Colour  color.NRGBA
}

// Orange and blue stay apart for colour-blind readers.
var (
	falseAlarm = tint{"false alarm", color.NRGBA{255, 110, 0, 215}}
	missed     = tint{"missed", color.NRGBA{20, 120, 255, 215}}
	found      = tint{"found", color.NRGBA{130, 235, 170, 110}}
	outside    = tint{"outside the region", color.NRGBA{0, 0, 0, 190}}
	legend     = []tint{falseAlarm, missed, found, outside}
)

// worstFrames picks the frames with the most wrong pixels, and lists them in
// order of time. Neighbours would show one error thrice, so each pick rules
// out a tenth of the video around it.
func worstFrames(all []metrics.Frame) (worst []metrics.Frame) {
	reach := (all[len(all)-1].Number - all[0].Number) / 20
	left := slices.DeleteFunc(slices.Clone(all), func(f metrics.Frame) bool { return f.FP+f.FN == 0 })
	for len(left) > 0 && len(worst) < examplesShown {
		pick := slices.MaxFunc(left, func(a, b metrics.Frame) int { return cmp.Compare(a.FP+a.FN, b.FP+b.FN) })
		worst = append(worst, pick)
		left = slices.DeleteFunc(left, func(f metrics.Frame) bool { return max(f.Number-pick.Number, pick.Number-f.Number) <= reach })
	}
	slices.SortFunc(worst, func(a, b metrics.Frame) int { return cmp.Compare(a.Number, b.Number) })
	return worst
}

// drawExamples reads the worst frames again and colours their errors.
func drawExamples(ctx context.Context, input string, masks Masks, truth *metrics.Truth, scored []metrics.Frame) (examples []example, err error) {
	indices, err := truth.Indices()
	if err != nil {
		return nil, err
	}
	video := &reader{ctx: ctx, path: input}
	defer video.Close()
	for _, want := range worstFrames(scored) {
		index := indices[slices.Index(scored, want)]
		frame, err := video.frame(index)
		if err != nil {
			return nil, fmt.Errorf("reading frame %d of %s again: %w", want.Number, input, err)
		}
		mask, labels, err := masks.pictures(truth, want, index)
		if err != nil {
			return nil, err
		}
		if size := mask.Rect.Size(); size != image.Pt(frame.Width, frame.Height) {
			return nil, fmt.Errorf("%s is %dx%d but %s is %dx%d", want.MaskPath, size.X, size.Y, input, frame.Width, frame.Height)
		}
		picture := shrink(colourErrors(*frame, mask.Pix, labels.Pix))
		examples = append(examples, example{want, page.JPEG(picture, 85)})
	}
	return examples, nil
}

// colourErrors draws the frame in grey, so that every colour is one of the legend's.
func colourErrors(frame frames.Frame, mask, truth []byte) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, frame.Width, frame.Height))
	for i, label := range truth {
		var over color.NRGBA
		switch marked := mask[i] != 0; {
		case label == metrics.Outside:
			over = outside.Colour
		case label == metrics.Moving && marked:
			over = found.Colour
		case label == metrics.Moving:
			over = missed.Colour
		case label != metrics.Unknown && marked:
			over = falseAlarm.Colour
		}
		grey, _, _ := color.RGBToYCbCr(frame.Pix[3*i+2], frame.Pix[3*i+1], frame.Pix[3*i])
		blend := func(v uint8) uint8 { return uint8((int(v)*int(over.A) + int(grey)*int(255-over.A)) / 255) }
		copy(picture.Pix[4*i:], []byte{blend(over.R), blend(over.G), blend(over.B), 255})
	}
	return picture
}

func shrink(picture *image.RGBA) *image.RGBA {
	small := image.NewRGBA(image.Rectangle{Max: page.Fit(picture.Rect.Size(), exampleSide)})
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil)
	return small
}
