package subtract

// A Change is something that has happened to the view or the signal, and not an object.
type Change string

// The changes. A frame in which the view is as usual has none, "".
const (
	// Covered is a picture with nothing to see in it, or something that fills it.
	Covered Change = "covered"
	// Blinded is a picture that is all glare.
	Blinded Change = "blinded"
	// SignalLost is a picture of one exact colour, as a recorder makes up.
	SignalLost Change = "signal-lost"
	// Cut is the first moment of another view: an edit, or a camera that was turned at once.
	Cut Change = "cut"
	// Moving is a camera that pans, zooms or is carried. Ground that it has not seen
	// before has no background, so only what moves there is marked.
	Moving Change = "moving"
)

// Change says what is amiss with the view in this frame, if anything.
func (r *Result) Change() Change { return r.change }
