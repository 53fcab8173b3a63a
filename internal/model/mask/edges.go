package mask

import "github.com/bgsplit/bgsplit/internal/model/picture"

// blobEdges compares the edges that frame and background have within a blob.
type blobEdges struct {
	inFrame, inBackground float64 // their strength in all
	// strong counts the background's clear ones, and kept is how many of those the frame has too.
	strong, kept float64
}

func compareEdges(b blob, frame, background *picture.Picture) (e blobEdges) {
	width, f, back := frame.Width, frame.Planes[0], background.Planes[0]
	for _, r := range b {
		if from, to := max(r.from, 1), min(r.to, width-1); from < to && r.y > 0 && r.y < frame.Height-1 {
			at := r.y*width + from - 1
			inFrame, inBackground, strong, kept := sumEdges(to-from, f[at-width:], f[at:], f[at+width:], back[at-width:], back[at:], back[at+width:])
			e = blobEdges{e.inFrame + inFrame, e.inBackground + inBackground, e.strong + strong, e.kept + kept}
		}
	}
	return e
}
