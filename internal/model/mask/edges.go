package mask

// blobEdges compares the edges that frame and background have within a blob.
type blobEdges struct {
	inFrame, inBackground float64 // their strength in all
	// strong counts the background's clear ones, and kept is how many of those the frame has too.
	strong, kept float64
}

func (v *View) edgesOf(b blob) (e blobEdges) {
	width, f, back := v.Frame.Width, v.Frame.Planes[0], v.Background.Planes[0]
	for _, r := range b {
		if from, to := max(r.from, 1), min(r.to, width-1); from < to && r.y > 0 && r.y < v.Frame.Height-1 {
			at := r.y*width + from - 1
			inFrame, inBackground, strong, kept := sumEdges(to-from, f[at-width:], f[at:], f[at+width:], back[at-width:], back[at:], back[at+width:])
			e = blobEdges{e.inFrame + inFrame, e.inBackground + inBackground, e.strong + strong, e.kept + kept}
		}
	}
	return e
}
