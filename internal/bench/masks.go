package bench

import (
	"context"
	"fmt"
	"image"
	"os"

	"github.com/bgsplit/bgsplit/metrics"
)

// Masks are those of one video, in a folder or in a video of their own.
type Masks interface {
	Score(ctx context.Context, truth *metrics.Truth, threads int) (metrics.Score, error)
	// pictures reads again the scored frame with that index in the input.
	pictures(truth *metrics.Truth, f metrics.Frame, index int) (mask, labels *image.Gray, err error)
	Close()
}

// OpenMasks takes a folder or a video.
func OpenMasks(ctx context.Context, path string) (Masks, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return maskFolder(path), nil
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a stream, but masks are read twice: save them to a file", path)
	}
	return openMaskVideo(ctx, path)
}

type maskFolder string

func (dir maskFolder) Score(ctx context.Context, truth *metrics.Truth, threads int) (metrics.Score, error) {
	return truth.Score(ctx, string(dir), threads)
}

func (maskFolder) pictures(truth *metrics.Truth, f metrics.Frame, _ int) (mask, labels *image.Gray, err error) {
	return truth.Pictures(f)
}

func (maskFolder) Close() {}
