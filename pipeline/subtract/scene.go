package subtract

import (
	"context"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
)

const (
	// columnsPerWindow leaves the rest of the window's columns to its memory.
	columnsPerWindow = 25
	// columnsPerFit sets how much each window overlaps the last.
	columnsPerFit = 8
	// ghostProof is the number of columns in which a ghost must be seen.
	ghostProof = 3
)

// A scene is all that has been learned since the camera came to rest on a view.
type scene struct {
	*Subtractor
	model   *background.Model
	detail  *detail
	camera  camera
	relight relighting
	warmUp  *warmUp // nil unless one is going on
	// previous is the last frame; latest and earlier are those of the last two columns.
	previous, latest, earlier *picture.Picture
	latestTime                time.Duration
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
		previous: picture.New(width, height), latest: picture.New(width, height), earlier: picture.New(width, height),
		hiddenFor: make([]float32, width*height), ghostVotes: make([]float32, width*height),
		hidden: make([]uint8, width*height), ghosts: make([]uint8, width*height), due: make([]uint8, width*height),
	}
}

// setPast gives a new scene a frame before, and one from a moment before.
func (s *scene) setPast(previous, earlier *picture.Picture, now time.Duration) {
	s.previous.Copy(previous)
	s.latest.Copy(earlier)
	s.earlier.Copy(earlier)
	s.latestTime = now
}

// examineBatch classifies frames until one needs a turn.
func (s *scene) examineBatch(batch []*analysis) (count int, next turn) {
	if batch[0].index == 0 { // the model may come from another video, and so another clock
		s.latestTime, s.relight = batch[0].time, relighting{}
	}
	s.each(batch, func(w *worker, _ int, a *analysis) {
		a.load(w.team)
		s.camera.locate(w, a)
		a.align()
		s.project(a)
	})
	previous := make([]*picture.Picture, len(batch))
	for before := s.previous; count < len(batch) && next == nil; {
		a := batch[count]
		switch {
		case s.lookout.judge(a, s.shows(a)):
			next = s.cut
		case !a.held && s.camera.departs(a):
			next = s.depart
		default:
			if previous[count] = before; !a.held {
				s.notice(a, before)
				s.watchLight(a, before)
				before = a.view.Frame
			}
			count++
		}
	}
	s.each(batch[:count], func(w *worker, i int, a *analysis) {
		if a.held {
			a.light, a.pose = s.model.Fitted(), align.Rest
			a.concludeHeld(w, s.detail)
			return
		}
		s.classify(w, a, previous[i], s.earlier, s.isColumn(a))
		if a.conclude(w, s.detail, s.lookCloser(w, a)...); !s.isColumn(a) && i < count-1 {
			s.sparePictures.put(&a.view.Background)
		}
	})
	return count, next
}

// shows tells whether a frame has some of the background's edges, or much of its colours.
func (s *scene) shows(a *analysis) bool {
	// Any picture has something of a plain background's colour.
	enough := vec.If(s.camera.template.Featureless(), 0.6, 0.4)
	return a.match.Likeness > sameView || a.light.Fitting > enough && !a.light.Flattened
}

// notice looks into a frame that is mostly unexplained: it may be noisier, or nearly hidden.
func (s *scene) notice(a *analysis, previous *picture.Picture) {
	unexplained, fewEdges := a.light.Fitting < 0.5, a.match.Likeness < 2*sameView && !s.camera.template.Featureless()
	if s.lookout.lost == 0 {
		s.lookout.nearlyHidden = unexplained || fewEdges
	}
	if unexplained && !fewEdges && !s.options.Freeze && s.model.AllowForGrain(a.view.Frame, previous) {
		s.relight = relighting{} // it was not the light
	}
}

func (s *scene) isColumn(a *analysis) bool { return a.index%s.stride == s.stride-1 }

// project finds the light of a frame that has been aligned, and paints in what the frame does not reach.
func (s *scene) project(a *analysis) {
	if a.light = s.model.Project(a.view.Frame); a.pose == align.Rest {
		return
	}
	paint, back := s.painter(a)
	for from, to := range picture.Runs(a.outside) {
		paint(from, to)
	}
	a.view.Frame.CopyMarked(back, a.outside)
	s.sparePictures.put(&back)
}

// painter gives a spare picture, and the function that draws a frame's background in it.
func (s *scene) painter(a *analysis) (paint func(from, to int), back *picture.Picture) {
	back = s.newPicture()
	return s.model.Painter(back, a.view.Frame, a.light), back
}

// classify finds the background and the objects of a frame that has its light.
func (s *scene) classify(w *worker, a *analysis, previous, earlier *picture.Picture, column bool) {
	v := &a.view
	v.Noise, v.HiddenFor, v.Scores, v.Previous, v.Earlier = s.model.Noise, s.hiddenFor, w.scores, previous, earlier
	// In a shaken frame all is a little out of place, and a person would be doubted with it.
	v.Settled = a.pose == align.Rest && 2*s.model.Age() >= s.options.Window
	v.Paint, v.Background = s.painter(a)
	w.classifier.Classify(v, w.team)
	if v.Paint = nil; column {
		w.classifier.FindJoinedGhosts(v)
	}
}

// learn slides the window over a batch that has been examined.
func (s *scene) learn(ctx context.Context, batch []*analysis) error {
	final := batch[len(batch)-1]
	batch = slices.DeleteFunc(slices.Clone(batch), func(a *analysis) bool { return a.held })
	if len(batch) == 0 {
		return nil
	}
	last := batch[len(batch)-1]
	defer func() { s.scene.previous, last.view.Frame = last.view.Frame, s.scene.previous }()
	if last == final {
		if restarted, err := s.continueWarmUp(ctx, last); restarted || err != nil {
			return err
		}
	}
	s.model.Follow(last.light)
	urgent := false
	for _, a := range batch {
		if !s.isColumn(a) {
			continue
		}
		if !s.options.Freeze {
			s.model.Stir(a.view.Frame, a.view.Background, s.latest)
			s.observe(a)
			urgent = s.release(a, max(a.time-s.latestTime, 0), ghostProof) || urgent
			s.unfitted++
		}
		s.latest, s.earlier, s.latestTime = s.earlier, s.latest, a.time
		s.latest.Copy(a.view.Frame)
	}
	// A new light is learned as soon as a few columns show it.
	urgent = urgent || s.unfitted >= 3 && s.model.Shifted(last.light)
	if !urgent && s.unfitted < columnsPerFit {
		return nil
	}
	if last == final {
		s.updateDetail(last)
	}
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
