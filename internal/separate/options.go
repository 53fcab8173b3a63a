package separate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/background"
)

// Never is the AbsorbAfter that keeps stopped objects in the foreground for good.
const Never = time.Duration(math.MaxInt64)

// Options are a Separator's settings. The zero value of each is its default.
type Options struct {
	Solver decompose.Options
	// Window is the number of frames that a window spans. The default is 8
	// seconds' worth, from 64 to 600.
	Window int
	// Exact gives the solver every row of the window.
	Exact bool
	// AbsorbAfter is how long an object stays foreground once it has stopped.
	// The default is 3 minutes.
	AbsorbAfter time.Duration
	// Sensitivity lies between 0 and 1; more marks more. The default is 0.5.
	Sensitivity float64
	// Align is "auto", the default, "on" or "off".
	Align string
	// Scale is the size at which frames are analysed, as a share of their
	// side. It is rounded to 1, 1/2, 1/3 and so on. The default follows the
	// frames' size.
	Scale float64
	// Freeze keeps the model as it is once it has been surveyed or loaded.
	Freeze bool
	// Region has a byte for each pixel of a frame, which is 0 where nothing is
	// to be marked. The default is the whole frame.
	Region []byte
}

// Validate names the first setting that is out of range.
func (o Options) Validate() error {
	switch {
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
	case o.Solver.Rank > background.Columns:
		return fmt.Errorf("rank is %d: a window has only %d columns", o.Solver.Rank, background.Columns)
	}
	return o.Solver.Validate()
}

const (
	longestWindow = 1_000_000
	// smallestSide leaves room for gradients and outlines.
	smallestSide = 8
)

func (o Options) withDefaults(info frames.Info) Options {
	o.Solver = background.VideoSolver(o.Solver)
	o.Window = cmp.Or(o.Window, int(min(max(math.Round(8*info.FPS), 64), 600)))
	o.AbsorbAfter = cmp.Or(o.AbsorbAfter, 3*time.Minute)
	o.Sensitivity = cmp.Or(o.Sensitivity, 0.5)
	o.Align = cmp.Or(o.Align, "auto")
	// Larger frames are reduced by less than would make them all one size,
	// since they are chosen in order to see smaller things.
	factor := math.Ceil(math.Pow(float64(info.Width*info.Height)/165_000, 0.4))
	if o.Scale > 0 {
		factor = math.Round(1 / o.Scale)
	}
	o.Scale = 1 / min(factor, float64(min(info.Width, info.Height)/smallestSide))
	return o
}

func (o Options) model() background.Options {
	return background.Options{Solver: o.Solver, Span: o.Window, Exact: o.Exact}
}
