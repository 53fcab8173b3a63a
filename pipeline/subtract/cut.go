package subtract

import (
	"context"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
)

// rememberedViews is how many are kept from before cuts, in case the camera goes back to one.
const rememberedViews = 4

// cut goes over to the view that some frames start with: a remembered one, or else a new one.
func (s *Subtractor) cut(ctx context.Context, batch []*analysis) error {
	first, begun := batch[0], s.scene != nil || s.journey != nil
	s.each(batch, func(w *worker, _ int, a *analysis) { a.load(w.team) })
	if s.scene != nil && s.lookout.blank == "" {
		s.views = append(s.views, s.scene.model.Estimate())
	}
	if s.journey, s.atlas, s.lookout = nil, nil, (lookout{}); begun {
		s.lookout.blank = first.blankness()
	}
	first.startsScene = true
	recalled := s.recall(first)
	s.views = slices.Delete(s.views, 0, max(len(s.views)-rememberedViews, 0))
	if recalled {
		return nil
	}
	// Only frames that lie on the first without aligning can go into its background.
	template, count := align.NewTemplate(first.view.Frame), 1
	for ; count < len(batch); count++ {
		match := s.workers[0].search.Locate(template, batch[count].view.Frame, align.Rest, false)
		if match.Pose != align.Rest || match.Likeness < sameView && !template.Featureless() {
			break
		}
	}
	if err := s.start(ctx, batch[:count]); err != nil {
		return err
	}
	if !begun || count <= settling {
		s.scene.warmUp = new(warmUp)
	}
	return nil
}

// recall takes up the remembered view that a frame shows, if there is one. Whoever
// has been standing there is then still an object.
func (s *Subtractor) recall(a *analysis) bool {
	// It takes more likeness to come back to a view than to stay with it.
	const recognised = 3 * sameView
	for i, view := range slices.Backward(s.views) {
		if match := s.workers[0].search.Locate(align.NewTemplate(view.Picture), a.view.Frame, align.Rest, false); match.Likeness > recognised {
			s.views = slices.Delete(s.views, i, i+1)
			s.resume(view, a)
			s.scene.camera.pose = match.Pose
			return true
		}
	}
	return false
}

// resume starts a scene from a background that is known, at a frame.
func (s *Subtractor) resume(known background.Estimate, a *analysis) {
	s.scene, s.journey = s.newScene(background.Resume(known, a.index-1, s.options.model())), nil
	s.scene.setPast(a.view.Frame, a.view.Frame, a.time)
	s.scene.updateTemplate()
}
