package subtract

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
)

// Never is the AbsorbAfter that keeps stopped objects in the foreground for good.
const Never = time.Duration(math.MaxInt64)

// Options are a Subtractor's settings. The zero value of each is its default.
// The tags are those of run.json, which records the others in forms of its own.
type Options struct {
	// FPS is the number of frames a second. The default is 25.
	FPS float64 `json:"-"`
	// Size is that of the frames. The default is the first frame's.
	Size image.Point `json:"-"`
	// Solver chooses and tunes the decomposition. Its Threads limits the cores.
	Solver decompose.Options `json:"-"`
	// Window is the number of frames that a window spans. The default is 8
	// seconds' worth, from 64 to 600.
	Window int `json:"window"`
	// Exact is robust PCA as the papers have it, for comparing methods: the solver
	// splits whole windows of consecutive grey frames, and the mask comes from S
	// alone. Each batch costs a solve, so give it frames by ApplyAll.
	Exact bool `json:"exact"`
	// AbsorbAfter is how long an object stays foreground once it has stopped.
	// The default is 3 minutes.
	AbsorbAfter time.Duration `json:"-"`
	// Sensitivity lies between 0 and 1; more marks more. The default is 0.5.
	Sensitivity float64 `json:"sensitivity"`
	// Align is "auto", the default, "on" or "off".
	Align string `json:"align"`
	// Scale is the size at which frames are analysed, as a share of their
	// side. It is rounded to 1, 1/2, 1/3 and so on. The default follows the
	// frames' size.
	Scale float64 `json:"scale"`
	// Freeze keeps the model as it is once it has been primed or loaded, or
	// else has seen its first frame.
	Freeze bool `json:"freeze"`
	// Region has the frames' size, and is 0 where nothing is to be marked. The
	// default is the whole frame.
	Region *image.Gray `json:"-"`
}

// Validate names the first setting that is out of range.
func (o Options) Validate() error {
	switch {
	case o.FPS != 0 && !(o.FPS >= lowestFPS && o.FPS <= math.MaxFloat64):
		return fmt.Errorf("fps is %v: it must be a number from %v up", o.FPS, lowestFPS)
	case o.Window < 0 || o.Window == 1 || o.Window > longestWindow:
		return fmt.Errorf("window is %d: it must be from 2 to %d frames", o.Window, longestWindow)
	case o.AbsorbAfter < 0:
		return fmt.Errorf("absorb-after is %v: it must be positive", o.AbsorbAfter)
	case !(o.Sensitivity >= 0 && o.Sensitivity < 1):
		return fmt.Errorf("sensitivity is %v: it must lie between 0 and 1", o.Sensitivity)
	case !slices.Contains([]string{"", "auto", "on", "off"}, o.Align):
		return fmt.Errorf("align is %q: it must be auto, on or off", o.Align)
	case !(o.Scale >= 0 && o.Scale <= 1):
		return fmt.Errorf("scale is %v: it must be above 0 and at most 1", o.Scale)
	case o.Exact && o.Freeze:
		return errors.New("freeze cannot go with exact, which splits each window afresh")
	case o.Solver.Rank > background.Columns && !o.Exact:
		return fmt.Errorf("rank is %d: a window has only %d columns", o.Solver.Rank, background.Columns)
	}
	return o.Solver.Validate()
}

const (
	longestWindow = 1_000_000
	// smallestSide leaves room for gradients and outlines.
	smallestSide = 8
	// largestSide keeps sizes in bytes far from overflow.
	largestSide = 1 << 15
	// lowestFPS, a frame in about twelve days, keeps times far from overflow.
	lowestFPS = 1e-6
)

func (o Options) withDefaults() Options {
	o.FPS = cmp.Or(o.FPS, 25)
	given := o.Solver
	if o.Solver = background.VideoSolver(given); o.Exact && (o.Solver.Penalty != "" || o.Solver.CustomPenalty != nil) {
		o.Solver.MaxRank = given.MaxRank // a penalty finds the rank itself
	}
	o.Window = cmp.Or(o.Window, int(min(max(math.Round(8*o.FPS), 64), 600)))
	o.AbsorbAfter = cmp.Or(o.AbsorbAfter, 3*time.Minute)
	o.Sensitivity = cmp.Or(o.Sensitivity, 0.5)
	o.Align = cmp.Or(o.Align, "auto")
	return o
}

// factor is the side of the squares of a frame that are analysed as one pixel.
func (o Options) factor(size image.Point) int {
	// Larger frames are reduced by less than would make them all one size,
	// since they are chosen in order to see smaller things.
	factor := math.Ceil(math.Pow(float64(size.X*size.Y)/165_000, 0.4))
	if o.Scale > 0 {
		factor = math.Round(1 / o.Scale)
	}
	return int(min(factor, float64(min(size.X, size.Y)/smallestSide)))
}

func (o Options) checkSize(size image.Point) error {
	if min(size.X, size.Y) < smallestSide || max(size.X, size.Y) > largestSide {
		return fmt.Errorf("frames are %dx%d: they must be at least %d pixels each way, and at most %d", size.X, size.Y, smallestSide, largestSide)
	}
	if o.Region != nil && o.Region.Rect.Size() != size {
		return fmt.Errorf("the region is %dx%d, and frames are %dx%d", o.Region.Rect.Dx(), o.Region.Rect.Dy(), size.X, size.Y)
	}
	if factor := o.factor(size); (size.X/factor)*(size.Y/factor) > align.MostPixels {
		return fmt.Errorf("scale is %.3g: at most %d pixels a frame can be analysed", 1/float64(factor), align.MostPixels)
	}
	return nil
}

func (o Options) model() background.Options {
	return background.Options{Solver: o.Solver, DenseFrames: o.Window}
}
