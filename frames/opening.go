package frames

import (
	"errors"
	"io"
	"math"
	"slices"
	"time"
)

// OpeningTime is how much of a source HoldOpening reads ahead, unless that
// would take more than heldBytes.
const OpeningTime = 2 * time.Second

const heldBytes = 256 << 20

// A Held is a Source whose first frames have been read ahead, so that a stream's
// start can be looked at twice.
type Held struct {
	// Began is when the frame at time 0 came, if the source is live.
	Began time.Time

	rest   Source // nil if there is no more
	info   Info
	frames []Frame
}

// HoldOpening reads ahead in a source that cannot be read twice. The result has
// all its frames, and the frame rate that their times show.
func HoldOpening(source Source) (*Held, error) {
	h := &Held{rest: source, info: source.Info()}
	for room := max(heldBytes/(3*h.info.Width*h.info.Height), 1); len(h.frames) < room; {
		var frame Frame
		if err := source.Read(&frame); errors.Is(err, io.EOF) {
			h.rest = nil
			break
		} else if err != nil {
			return nil, err
		}
		h.frames, h.Began = append(h.frames, frame), time.Now().Add(-frame.Time)
		if frame.Time-h.frames[0].Time >= OpeningTime {
			break
		}
	}
	if last := len(h.frames) - 1; last > 0 {
		// The stated rate is the more exact, if it is not plain wrong.
		if seen := float64(last) / (h.frames[last].Time - h.frames[0].Time).Seconds(); math.Abs(seen/h.info.FPS-1) > 0.1 {
			h.info.FPS = min(seen, 1000)
		}
	}
	return h, nil
}

// Opening returns a Source of the frames that are held and not yet read.
func (h *Held) Opening() Source {
	opening := &Held{info: h.info, frames: slices.Clone(h.frames)}
	opening.info.Count = len(h.frames)
	return opening
}

// Info describes the source.
func (h *Held) Info() Info { return h.info }

// Read gives the next frame, or io.EOF.
func (h *Held) Read(dst *Frame) error {
	if len(h.frames) == 0 && h.rest != nil {
		return h.rest.Read(dst)
	}
	if len(h.frames) > 0 {
		dst.reset(h.info, h.frames[0].Number, h.frames[0].Time)
		copy(dst.Pix, h.frames[0].Pix)
	}
	return h.Skip()
}

// Skip passes over the next frame.
func (h *Held) Skip() error {
	switch {
	case len(h.frames) > 0:
		h.frames = slices.Delete(h.frames, 0, 1)
		return nil
	case h.rest != nil:
		return h.rest.Skip()
	}
	return io.EOF
}

// Close lets go of the frames, and leaves the source open.
func (h *Held) Close() error {
	h.frames = nil
	return nil
}
