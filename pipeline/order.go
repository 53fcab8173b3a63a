package pipeline

import "slices"

// chooseOrder has pictures read by their dates, unless the run resumes results
// that were made without: those go on with the numbers and times that they have.
func (r *run) chooseOrder() {
	if !slices.ContainsFunc(r.input.paths, isFolder) {
		return
	}
	if r.options.Resume && !r.options.Overwrite {
		stored, err := ReadSummary(r.options.Dir) // claim reports an error
		r.options.byNumber = err == nil && !stored.Input.ByDate
	}
	r.summary.Input.ByDate = !r.options.byNumber
}
