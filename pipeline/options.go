package pipeline

import (
	"cmp"
	"errors"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// Never is the Options.AbsorbAfter that keeps a stopped object in the foreground.
const Never time.Duration = subtract.Never

// Options are the settings of a run. All but Dir have a default, which the zero
// value chooses.
type Options struct {
	// Dir is the folder for the results. It is made if need be.
	Dir string
	// Overwrite allows a Dir that holds earlier results, and removes them.
	// Other files are always kept.
	Overwrite bool
	// Resume goes on with the results in Dir from their last checkpoint, or from
	// the beginning if they have none. Complete results are left as they are.
	// Results of other input or settings are refused or, with Overwrite, replaced.
	// A stream that rolls over adds its folders to an earlier run's, and one that
	// is down at the start is waited for.
	Resume bool
	// Name is the camera's. It heads the report, in place of the input's name.
	Name string
	// Save lists the outputs. The summary, run.json, comes with any of them.
	Save []Output
	// Sinks get the frames too: after a resume, those from its checkpoint on. They
	// are finished with each dated folder. With Sinks, Dir may be empty; nothing
	// is then saved.
	Sinks []Sink
	// MasksOnly puts the masks directly in Dir and writes nothing else, which
	// is the layout that CDnet asks for. Save is then ignored.
	MasksOnly bool

	// FPS is the frame rate of input that has none of its own. It also overrules
	// the times of dated pictures.
	FPS      float64
	byNumber bool // see chooseOrder
	// Track picks among a file's video tracks, from 1.
	Track int
	// Span chooses the frames, whose outputs keep the input's numbers and times.
	Span frames.Span

	// Model names a file that SaveModel wrote, to start from in place of a look
	// at the input's opening.
	Model string
	// SaveModel names a file for what has been learned when the run ends. One
	// that exists must be a model, and be Model or be allowed by Overwrite or Resume.
	SaveModel string

	// These are the subtractor's: see subtract.Options. Solver.Threads also limits
	// the cores that write masks.
	Solver      decompose.Options
	Window      int
	Exact       bool
	AbsorbAfter time.Duration
	Sensitivity float64
	Align       string
	Scale       float64
	Freeze      bool

	EventOptions
	StreamOptions

	// Progress, if set, is called at the start and as each frame is written,
	// one call at a time. The total is an estimate, and 0 if unknown.
	Progress func(done, total int)
}

// Validate reports the first option that is wrong, whatever the input.
func (o Options) Validate() error {
	needsFolder := len(o.Sinks) == 0 || len(o.Save) > 0 || o.MasksOnly || o.Resume || o.hasListener() || cmp.Or(o.RollEvery, o.Keep) != 0
	if o.Dir == "" && needsFolder {
		return errors.New("no output folder is given")
	}
	if o.MasksOnly && o.Resume {
		return errors.New("a run that writes only masks keeps no checkpoint to resume from")
	}
	return cmp.Or(o.validateOutputs(), o.reading().Validate(), o.reading().Live.Validate(), o.model().Validate(), o.validateEvents())
}

func (o Options) reading() frames.Options {
	live := frames.LiveOptions{TLSFingerprint: o.TLSFingerprint, Wait: o.Resume}
	return frames.Options{FPS: o.FPS, ByNumber: o.byNumber, Track: o.Track, Span: o.Span, GiveUpAfter: o.GiveUpAfter, Live: live}
}

func (o Options) withDefaults(stream bool) Options {
	switch {
	case o.MasksOnly:
		o.Save = []Output{Masks}
	case len(o.Save) > 0 || o.Dir == "":
	case stream:
		o.Save = DefaultStreamOutputs()
	default:
		o.Save = DefaultOutputs()
	}
	return o
}

// keepsSummary reports whether there is a run.json, and with it checkpoints.
func (o Options) keepsSummary() bool { return o.Dir != "" && !o.MasksOnly }

func (o Options) model() subtract.Options {
	return subtract.Options{
		Solver: o.Solver, Window: o.Window, Exact: o.Exact, AbsorbAfter: o.AbsorbAfter,
		Sensitivity: o.Sensitivity, Align: o.Align, Scale: o.Scale, Freeze: o.Freeze,
	}
}
