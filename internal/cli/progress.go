package cli

import (
	"os"

	"github.com/cheggaaa/pb/v3"
	"golang.org/x/term"
)

const (
	knownTotal   = `{{string . "label"}}{{counters .}} {{bar . "[" "=" ">" " " "]"}} {{speed . "%s frames/s" ""}} {{rtime . "%s left" "%s" ""}}`
	unknownTotal = `{{string . "label"}}{{.Current}} frames {{speed . "%s frames/s" ""}} {{etime .}}`
)

// newProgress returns a pipeline.Options.Progress that draws a bar if stderr is
// a terminal, and the function that clears the bar away.
func newProgress(label string) (update func(done, total int), finish func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	bar := pb.New(0).SetWriter(os.Stderr).Set("label", label).Set(pb.CleanOnFinish, true).SetMaxWidth(76)
	update = func(done, total int) {
		if !bar.IsStarted() {
			template := knownTotal
			if total == 0 {
				template = unknownTotal
			}
			bar.SetTemplateString(template).SetTotal(int64(total)).Start()
		}
		bar.SetTotal(int64(max(done, total))).SetCurrent(int64(done))
	}
	return update, func() {
		if bar.IsStarted() {
			bar.Finish()
		}
	}
}
