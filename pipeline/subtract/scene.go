package subtract

import (
	"context"
	"time"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

const (
	// columnsPerWindow leaves the rest of the window's columns to its memory.
	columnsPerWindow = 25
	// columnsPerFit sets how much each window overlaps the last.
	columnsPerFit = 8
	// ghostProof is the number of columns in which a ghost must be seen.
	ghostProof = 3
)

// A scene is all that has been learned since the last cut.
type scene struct {
	*Subtractor
	model  *background.Model
	detail *detail
	camera camera
	cuts   cutWatch
	warmUp *warmUp // nil unless one is going on
	// latest and earlier are the frames of the last two columns.
	latest, earlier *picture.Picture
	latestTime      time.Duration
	// unfitted counts the columns since the last fit.
	unfitted int
	// For each pixel, the seconds that it has been hidden, and the signs that
	// a ghost hides it.
	hiddenFor, ghostVotes []float32
	hidden, ghosts, due   []uint8
}

func (s *Subtractor) newScene(model *background.Model) *scene {
	width, height := s.grid.Width, s.grid.Height
	return &scene{
		Subtractor: s, model: model, camera: camera{pose: align.Rest},
		latest: picture.New(width, height), earlier: picture.New(width, height),
		hiddenFor: make([]float32, width*height), ghostVotes: make([]float32, width*height),
		hidden: make([]uint8, width*height), ghosts: make([]uint8, width*height), due: make([]uint8, width*height),
	}
}

// examineBatch classifies frames, and gives the first that belongs to another
// scene, or their number.
func (s *scene) examineBatch(batch []*analysis, frames []frame) (cut int) {
	if first := batch[0]; first.index == 0 { // the model may come from another video, and so another clock
		s.latestTime, s.cuts.lastSeen = first.time, first.time
	}
	s.each(batch, func(w *worker, i int, a *analysis) {
		a.load(frames[i].pixels, w.team)
		s.locate(w, a)
		s.examine(w, a)
		if !s.isColumn(a) && i < len(batch)-1 {
			a.dropPictures()
		}
	})
	return s.findCut(batch)
}

// examine finds the background and the objects of a frame that has its pose.
func (s *scene) examine(w *worker, a *analysis) {
	s.examineAgainst(w, a, s.earlier, s.isColumn(a))
	a.conclude(w, s.detail)
}

func (s *scene) isColumn(a *analysis) bool { return a.index%s.stride == s.stride-1 }

func (s *scene) examineAgainst(w *worker, a *analysis, earlier *picture.Picture, column bool) {
	a.view.Background = s.newPicture()
	a.light, a.view.Scores = s.model.Project(a.view.Frame), w.scores
	a.view.Paint = s.model.Painter(a.view.Background, a.view.Frame, a.light)
	if a.pose != align.Rest {
		a.view.Paint(0, s.pixels())
		a.view.Frame.CopyMarked(a.view.Background, a.outside)
		a.view.Paint = nil
	}
	w.classifier.Classify(&a.view, s.model.Noise, earlier, w.team)
	a.view.Paint = nil
	if column {
		w.classifier.FindJoinedGhosts(&a.view, s.model.Noise, earlier)
	}
}

// learn slides the window over a batch that has been examined.
func (s *scene) learn(ctx context.Context, batch []*analysis, lastFrame picture.Raster) error {
	last := batch[len(batch)-1]
	if restarted, err := s.continueWarmUp(ctx, batch); restarted || err != nil {
		return err
	}
	s.model.Follow(last.light)
	urgent := false
	for _, a := range batch {
		if !s.isColumn(a) {
			continue
		}
		if !s.options.Freeze {
			s.observe(a)
			urgent = s.release(a, max(a.time-s.latestTime, 0), ghostProof) || urgent
			s.unfitted++
		}
		s.latest, s.earlier, s.latestTime = s.earlier, s.latest, a.time
		s.latest.Copy(a.view.Frame)
	}
	if s.camera.follow(batch, s.stride) && !s.options.Freeze {
		s.moveTo(last)
		urgent = true
	}
	// A new light is learned as soon as a few columns show it.
	urgent = urgent || s.unfitted >= 3 && s.model.Shifted(last.light)
	if !urgent && s.unfitted < columnsPerFit {
		return nil
	}
	s.updateDetail(last, lastFrame)
	return s.fit(ctx, last.index)
}

// observe makes a frame a column of the window.
func (s *scene) observe(a *analysis) {
	a.markHidden(s.hidden)
	s.model.Observe(a.index, a.view.Frame, a.view.Background, s.hidden)
}

// release lets the proven ghosts of an observed frame, and what has stood for
// too long, become background. It reports whether there were any.
func (s *scene) release(a *analysis, elapsed time.Duration, proof float32) bool {
	clear(s.hidden)
	clear(s.ghosts)
	a.view.MarkObjects(s.hidden)
	a.view.MarkGhosts(s.hidden)
	a.view.MarkGhosts(s.ghosts)
	elapsed = s.creditGap(a, elapsed)
	if age(s.due, s.hidden, s.ghosts, s.hiddenFor, s.ghostVotes, float32(elapsed.Seconds()), float32(s.options.AbsorbAfter.Seconds()), proof) == 0 {
		return false
	}
	s.model.Replace(a.index, a.view.Frame, s.due)
	return true
}

// creditGap gives the part of the time since the last column that counts as
// standing time for every hidden pixel. After a long gap that is not all of it:
// what hides a pixel may have only just come. A pixel that was hidden before
// and looks the same is given more here, but never enough to absorb it at once.
func (s *scene) creditGap(a *analysis, elapsed time.Duration) time.Duration {
	// fewestColumns is how many in a row must hide a pixel that keeps changing.
	const fewestColumns = 8
	credit := max(s.options.AbsorbAfter/fewestColumns, time.Second)
	if elapsed <= credit {
		return elapsed
	}
	extra := float32(max(min(elapsed, s.options.AbsorbAfter/2)-credit, 0).Seconds())
	for from, to := range picture.Runs(s.hidden) {
		for i := from; i < to; i++ {
			if s.hiddenFor[i] > 0 && a.view.Frame.Difference(i, s.latest, i) < sameLook {
				s.hiddenFor[i] += extra
			}
		}
	}
	return credit
}

func (s *scene) fit(ctx context.Context, now int) error {
	if err := s.model.Fit(ctx, now); err != nil {
		return err
	}
	s.unfitted = 0
	s.updateTemplate()
	return nil
}
