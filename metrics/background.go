package metrics

import (
	"fmt"
	"image"
	"image/color"
	"math"
)

// errorLevels is the difference in grey levels past which SBMnet calls a pixel wrong.
const errorLevels = 20

// BackgroundFigures are SBMnet's measures of an estimated background, all on grey levels from 0 to 255.
type BackgroundFigures struct {
	// AGE is the mean absolute difference.
	AGE float64
	// PEPs is the share, from 0 to 1, of the pixels that are off by more than 20.
	PEPs float64
	// PCEPs is the share that are so, with every neighbour above, below and beside them.
	PCEPs float64
	// PSNR is in decibels, and infinite for equal pictures.
	PSNR float64
	// MSSSIM is the multi-scale structural similarity: 1 for equal pictures.
	MSSSIM float64
}

// List returns the figures with their usual names.
func (f BackgroundFigures) List() []Measure {
	return []Measure{{"AGE", f.AGE}, {"pEPs", f.PEPs}, {"pCEPs", f.PCEPs}, {"PSNR", f.PSNR}, {"MS-SSIM", f.MSSSIM}}
}

// ScoreBackground rates an estimate against the true background. The two must
// be of one size, and at least 11 pixels a side.
func ScoreBackground(estimate, truth image.Image) (BackgroundFigures, error) {
	size, want := estimate.Bounds().Size(), truth.Bounds().Size()
	if size != want {
		return BackgroundFigures{}, fmt.Errorf("the background is %dx%d but the true one is %dx%d", size.X, size.Y, want.X, want.Y)
	}
	if min(size.X, size.Y) < ssimWindow {
		return BackgroundFigures{}, fmt.Errorf("the background is %dx%d: MS-SSIM needs %d pixels a side", size.X, size.Y, ssimWindow)
	}
	a, b := luma(estimate), luma(truth)
	difference := func(x, y int) float64 { return math.Abs(a.at(x, y) - b.at(x, y)) }
	wrong := func(x, y int) bool { return difference(x, y) > errorLevels }
	var sum, squares, errors, clustered float64
	for y := range size.Y {
		for x := range size.X {
			d := difference(x, y)
			sum, squares = sum+d, squares+d*d
			if !wrong(x, y) {
				continue
			}
			errors++
			if wrong(x-1, y) && wrong(x+1, y) && wrong(x, y-1) && wrong(x, y+1) {
				clustered++
			}
		}
	}
	n := float64(size.X * size.Y)
	return BackgroundFigures{
		AGE: sum / n, PEPs: errors / n, PCEPs: clustered / n,
		PSNR: 10 * math.Log10(255*255*n/squares), MSSSIM: multiScaleSSIM(a, b),
	}, nil
}

// luma is BT.601's, in whole levels.
func luma(picture image.Image) plane {
	box := picture.Bounds()
	return newPlane(box.Dx(), box.Dy(), func(x, y int) float64 {
		c := color.RGBAModel.Convert(picture.At(box.Min.X+x, box.Min.Y+y)).(color.RGBA)
		return float64((299*int(c.R) + 587*int(c.G) + 114*int(c.B) + 500) / 1000)
	})
}
