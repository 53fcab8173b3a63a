package subtract

import (
	"image"
	"math"
	"sync"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// logOdds are the scores of the part of the analysis that had changed, as bytes.
type logOdds struct {
	box    image.Rectangle
	levels []uint8
}

// evenOdds is the level of a score of 0, and levelsPerUnit spreads -8 to 8 over a byte.
const evenOdds, levelsPerUnit = 128, 16

func newLogOdds(scores []float32, width int, box image.Rectangle) logOdds {
	l := logOdds{box, make([]uint8, box.Dx()*box.Dy())}
	for y := range box.Dy() {
		picture.ToBytes(l.levels[y*box.Dx():][:box.Dx()], scores[(box.Min.Y+y)*width+box.Min.X:], levelsPerUnit, evenOdds)
	}
	return l
}

// chanceOf gives each level's probability, times 255.
var chanceOf = sync.OnceValue(func() (chances [256]float32) {
	for level := range chances {
		chances[level] = float32(255 / (1 + math.Exp(float64(evenOdds-level)/levelsPerUnit)))
	}
	return chances
})

// Confidence says how likely each pixel is to be foreground, from 0 to 255.
// The mask is the pixels from 128 up.
func (r *Result) Confidence() *image.Gray {
	img := image.NewGray(r.Bounds())
	r.DrawConfidence(img.Pix)
	return img
}

// DrawConfidence is Confidence into the caller's storage, a byte a pixel.
func (r *Result) DrawConfidence(dst []byte) {
	grid, box, chance := r.owner.grid, r.logOdds.box, chanceOf()
	chances := make([]float32, grid.Width*grid.Height)
	for y := range box.Dy() {
		for x, level := range r.logOdds.levels[y*box.Dx():][:box.Dx()] {
			chances[(box.Min.Y+y)*grid.Width+box.Min.X+x] = chance[level]
		}
	}
	grid.EnlargePlane(dst, chances)
	// Chances and scores cross the middle at slightly different places between two pixels of the analysis.
	for i, mark := range r.Mask().Pix {
		dst[i] = max(min(dst[i], mark|(evenOdds-1)), mark&evenOdds)
	}
	for i, watched := range r.owner.region.watched {
		dst[i] &= watched
	}
}
