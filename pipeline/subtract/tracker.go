package subtract

import (
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A tracker follows a moving camera from a reference frame.
type tracker struct {
	reference *picture.Picture
	template  *align.Template
	// pose is the latest frame's, and step is the camera's movement in one frame.
	pose, step align.Pose
}

func newTracker(reference *picture.Picture) tracker {
	t := tracker{step: align.Rest}
	t.setReference(reference)
	return t
}

// setReference takes the latest frame, and keeps it.
func (t *tracker) setReference(frame *picture.Picture) {
	t.reference, t.template, t.pose = frame, align.NewTemplate(frame), align.Rest
}

// track finds a frame that comes so many after the latest.
func (t *tracker) track(search *align.Search, frame *picture.Picture, elapsed int) align.Match {
	return search.Track(t.template, frame, t.step.Times(float64(elapsed)).After(t.pose))
}

// accept makes such a frame the latest.
func (t *tracker) accept(pose align.Pose, elapsed int) {
	t.step, t.pose = pose.After(t.pose.Inverse()).Times(1/float64(elapsed)), pose
}
