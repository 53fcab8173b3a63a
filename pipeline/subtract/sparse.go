package subtract

import (
	"errors"
	"image"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// S runs from -255 to 255, and a picture of it from 0 to 255.
const sparseGain, sparseZero = 0.5, 128

// Sparse pictures S, the part of the frame's brightness that is not background:
// 128 is 0, and a level stands for two of the frame's. With Options.Exact it is
// the solver's own. Otherwise it is the frame less the background, so the frame
// must be given again.
func (r *Result) Sparse(frame image.Image) (*image.Gray, error) {
	s := r.owner
	levels := make([]float32, s.pixels())
	if r.sparse != nil {
		picture.FromBytes(levels, r.sparse, 0)
		if pose := r.background.pose; pose != align.Rest {
			pose.Inverse().Warp([][]float32{levels}, [][]float32{slices.Clone(levels)}, nil, s.grid.Width)
		}
	} else if err := r.subtractBackground(levels, frame); err != nil {
		return nil, err
	}
	img := image.NewGray(r.Bounds())
	s.grid.EnlargePlane(img.Pix, levels)
	return img, nil
}

func (r *Result) subtractBackground(levels []float32, frame image.Image) error {
	s := r.owner
	if frame == nil || frame.Bounds().Size() != r.Bounds().Size() {
		return errors.New("the frame is not the result's")
	}
	pixels, err := rasterOf(frame)
	if err != nil {
		return err
	}
	reduced, back := s.newPicture(), s.newPicture()
	defer s.sparePictures.put(&reduced)
	defer s.sparePictures.put(&back)
	s.grid.Reduce(reduced, pixels)
	s.grid.Reduce(back, s.grid.Packed(r.Background().Pix))
	for i := range levels {
		levels[i] = sparseZero + sparseGain*(reduced.Planes[0][i]-back.Planes[0][i])
	}
	return nil
}
