package subtract

import (
	"time"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A relighting is the time just after a sudden change of light that the model does not explain.
// What has appeared with that light, and has not moved since, is a patch of it.
type relighting struct {
	// lit is the latest frame in which the light changed; nil at other times.
	lit  *picture.Picture
	from time.Duration
	// fitting is the share of the last frame that was explained.
	fitting float64
}

// relightTime lets a camera's exposure settle, and a patch be seen in enough columns to be released.
const relightTime = 4 * time.Second

// watchLight notes whether a frame has lost more of its colours than of its edges. Objects take both alike.
func (s *scene) watchLight(a *analysis, previous *picture.Picture) {
	// Shares of the picture.
	const sudden, mostlySame = 0.08, 0.92
	r := &s.relight
	if a.time < r.from || a.time-r.from > relightTime {
		r.lit = nil
	}
	if r.fitting-a.light.Fitting > sudden && !s.options.Freeze &&
		s.workers[0].search.Compare(s.camera.template, a.view.Frame, align.Rest).Likeness > a.light.Fitting {
		if r.lit == nil {
			r.from = s.latestTime
		}
		r.lit = a.view.Frame.Clone()
	} else if r.lit != nil {
		var before pixelSample
		if before.take(previous); a.sample.unchanged(&before) < mostlySame {
			r.lit = a.view.Frame.Clone()
		}
	}
	r.fitting, a.view.Lit, a.view.SinceLit = a.light.Fitting, r.lit, float32((a.time - r.from).Seconds())
}
