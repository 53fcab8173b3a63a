package subtract

import (
	"cmp"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// A lookout decides what to make of frames that do not show the known view.
type lookout struct {
	// lost counts such frames in a row, and since is the time of the first.
	lost  int64
	since time.Duration
	// nearlyHidden says that something hid most of the view just before.
	nearlyHidden bool
	// blank is what is wrong with a scene that began as a blank picture.
	blank Change
}

const (
	// sameView is the least likeness of a frame that shows the view, or a part of it beside a close-up.
	sameView = 0.1
	// settling is the number of frames that a flash or a glitch may last.
	settling = 3
	// A blank picture is waited out for longer, and so is what comes right up to the lens.
	blankPatience, closeUpPatience = 2 * time.Second, 10 * time.Second
)

// judge notes whether a frame shows the view, and tells whether it starts another scene.
func (l *lookout) judge(a *analysis, found bool) (cut bool) {
	a.held, a.change = false, l.blank
	if l.blank != "" {
		found = a.blankness() != ""
	}
	if found || a.opens {
		l.lost = 0
		return false
	}
	if l.lost++; l.lost == 1 {
		l.since = a.time
	}
	lasted, patience := a.time-l.since, time.Duration(0)
	switch blank := a.blankness(); {
	case l.nearlyHidden && l.blank == "":
		if patience = closeUpPatience; lasted > time.Second {
			a.change = Covered
		}
	case blank != "":
		a.held, a.change, patience = true, blank, blankPatience
	default:
		a.held, a.change = true, cmp.Or(l.blank, Cut)
	}
	return !a.owner.options.Freeze && lasted > patience && (l.lost > settling || lasted > time.Second)
}

// blankness names what is wrong with a frame that has nothing to see in it, and is empty for others.
func (a *analysis) blankness() Change {
	// In levels. Glare is near white; a sensor's grey or black has some noise and is above true black.
	const glare, black, colourful = 200, 1, 20
	if !align.NewTemplate(a.view.Frame).Featureless() {
		return ""
	}
	sample := a.sample
	slices.SortFunc(sample[:], func(p, q [3]float32) int { return cmp.Compare(p[0], q[0]) })
	low, middle, high := sample[len(sample)/10], sample[len(sample)/2], sample[len(sample)*9/10]
	switch {
	case middle[0] > glare:
		return Blinded
	case high[0]-low[0] < 1 && (middle[0] < black || max(middle[1], -middle[1], middle[2], -middle[2]) > colourful):
		return SignalLost
	}
	return Covered
}

func (l *lookout) archive(a *state.Archive) {
	blanks := []Change{"", Covered, Blinded, SignalLost}
	a.Values(&l.lost, &l.since, &l.nearlyHidden)
	l.blank = blanks[a.Int("kind of blank picture", slices.Index(blanks, l.blank), 0, len(blanks)-1)]
}
