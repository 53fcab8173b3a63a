package subtract

import (
	"context"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// A warmUp primes a scene that had to begin without priming. Its first frame
// was taken for the background, objects and all, so it keeps the frames that
// follow and starts again from them: once soon, and once when they span a
// quarter of a window.
type warmUp struct {
	indices  []int
	pictures []*picture.Picture
}

// warmUpFrames are kept in all, and the first new start is made with earlyFrames of them.
const warmUpFrames, earlyFrames = 16, 6

// continueWarmUp keeps some batches' last frames, and starts the scene again if
// it is time to. It reports whether it did.
func (s *scene) continueWarmUp(ctx context.Context, last *analysis) (bool, error) {
	w := s.warmUp
	if w == nil || s.options.Freeze {
		return false, nil
	}
	if count := len(w.indices); count > 0 && last.index < w.indices[count-1]+max(s.options.Window/4/warmUpFrames, 1) {
		return false, nil
	}
	w.indices, w.pictures = append(w.indices, last.index), append(w.pictures, last.view.Frame.Clone())
	if len(w.indices) != earlyFrames && len(w.indices) < warmUpFrames {
		return false, nil
	}
	// What has come and stayed would outvote the few frames that show what it hides.
	clear(s.hidden)
	last.view.Earlier = w.pictures[len(w.pictures)-2]
	s.workers[0].classifier.MarkStanding(s.hidden, &last.view)
	again := make([]*analysis, len(w.indices))
	for i, index := range w.indices {
		w.pictures[i].CopyMarked(last.view.Background, s.hidden)
		again[i] = s.newAnalysis(index, last.time)
		again[i].view.Frame, again[i].pose = w.pictures[i], align.Rest
	}
	if err := s.start(ctx, again); err != nil {
		return false, err
	}
	fresh := s.scene
	s.camera.template = fresh.camera.template
	fresh.camera, fresh.detail = s.camera, s.detail
	fresh.latest.Copy(s.latest)
	fresh.earlier.Copy(s.earlier)
	fresh.latestTime, fresh.hiddenFor = s.latestTime, s.hiddenFor
	if len(w.indices) < warmUpFrames {
		fresh.warmUp = w
	}
	return true, nil
}

func (w *warmUp) archive(a *state.Archive, grid *picture.Grid) {
	for i := range a.Int("number of opening frames", len(w.indices), 0, warmUpFrames) {
		if i == len(w.indices) {
			w.indices, w.pictures = append(w.indices, 0), append(w.pictures, picture.New(grid.Width, grid.Height))
		}
		w.indices[i] = a.Int("frame number", w.indices[i], 0, background.LargestIndex)
		a.Floats(w.pictures[i].Planes[:]...)
	}
}
