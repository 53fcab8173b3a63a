package pipeline

import (
	"fmt"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/separate"
)

// MaxMemory is the most bytes that a run may be expected to need.
const MaxMemory = 16 << 30

// The measured bytes for each pixel of a frame, for each pixel that is
// analysed, and for each of those again if the solver gets them all.
const frameCost, analysisCost, exactCost = 60, 1100, 1400

func checkMemory(info frames.Info, model separate.Options) error {
	cost := analysisCost
	if model.Exact {
		cost += exactCost
	}
	need := float64(info.Width*info.Height) * (frameCost + float64(cost)*model.Scale*model.Scale)
	if need > MaxMemory {
		return fmt.Errorf("frames of %dx%d at a scale of %.3g would need about %.0f GiB, and the limit is %d; lower the scale",
			info.Width, info.Height, model.Scale, need/(1<<30), MaxMemory>>30)
	}
	return nil
}
