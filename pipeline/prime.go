package pipeline

import (
	"cmp"
	"context"
	"image"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

func imageOf(f *frames.Frame) image.Image {
	return subtract.Timed{Image: &subtract.BGR{Pix: f.Pix, Stride: 3 * f.Width, Width: f.Width, Height: f.Height}, Time: f.Time}
}

// prime shows a subtractor the opening of a source, skipping the frames that it does not ask for.
func prime(ctx context.Context, s *subtract.Subtractor, source frames.Source) error {
	next, frame := 0, new(frames.Frame)
	return s.PrimeFunc(ctx, source.Info().Count, func(index int) (image.Image, error) {
		for ; next < index; next++ {
			if err := cmp.Or(source.Skip(), ctx.Err()); err != nil {
				return nil, err
			}
		}
		next++
		err := source.Read(frame)
		return imageOf(frame), err
	})
}
