package pipeline

import (
	"fmt"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/sink"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// MaxMemory is the most bytes that a run may be expected to need.
const MaxMemory = 16 << 30

// Measured bytes for each pixel of a frame, and again for each video that is
// encoded; for each pixel that is analysed; and with Exact for each entry of the window's matrix.
const frameCost, videoCost, analysisCost, entryCost = 60, 40, 1100, 50

func (o Options) checkMemory(info frames.Info, model subtract.Options) error {
	perPixel := analysisCost * model.Scale * model.Scale
	if model.Exact {
		perPixel += float64(model.Window) * (entryCost*model.Scale*model.Scale + 3.0/2) // half a window is kept at full size
	}
	if o.saves(Plate) {
		perPixel += 4 * sink.PlateSamples
	}
	for _, video := range []Output{Background, Foreground, Overlay, Clips} {
		if o.saves(video) {
			perPixel += videoCost
		}
	}
	need := float64(info.Width*info.Height) * (frameCost + perPixel)
	if need > MaxMemory {
		return fmt.Errorf("frames of %dx%d at a scale of %.3g would need about %.0f GiB, and the limit is %d; lower the scale",
			info.Width, info.Height, model.Scale, need/(1<<30), MaxMemory>>30)
	}
	return nil
}
