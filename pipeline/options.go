package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// An Output is something that Run can save.
type Output string

// The outputs, and where they go in Options.Dir.
const (
	Masks      Output = "masks"      // masks/bin000001.png onward, and times.csv
	Stills     Output = "stills"     // stills/bg000001.png and so on, one for each window
	Background Output = "background" // background.mp4
	Foreground Output = "foreground" // foreground.mp4: the frame where it is masked, on black
	Overlay    Output = "overlay"    // overlay.mp4: the frame with the mask tinted and outlined

	Events           Output = "events"            // events.json and events.csv
	Report           Output = "report"            // report.html
	Snapshots        Output = "snapshots"         // snapshots/event000001.jpg onward
	Clips            Output = "clips"             // clips/event000001.mp4 onward
	MaskVideo        Output = "mask-video"        // masks.mkv: every mask, without loss
	BackgroundFrames Output = "background-frames" // backgrounds/bg000001.png onward
)

// Outputs lists every Output.
func Outputs() []Output {
	return []Output{Masks, Stills, Events, Report, Snapshots, Clips, Background, Foreground, Overlay, MaskVideo, BackgroundFrames}
}

// DefaultOutputs lists what is saved unless Options.Save says otherwise.
func DefaultOutputs() []Output { return []Output{Masks, Stills, Events, Report} }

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
	// Freeze keeps the model as it is at the start.
	Freeze bool

	// Solver chooses and tunes the decomposition. Its Threads limits the cores
	// that separate frames and write masks.
	Solver decompose.Options
	// Window is the number of frames that a window spans.
	Window int
	// Exact hands the solver every pixel, not a sample of them.
	Exact bool
	// AbsorbAfter is how long an object must stand still to become background.
	AbsorbAfter time.Duration
	// Sensitivity lies between 0 and 1; more marks fainter objects. The default is 0.5.
	Sensitivity float64
	// Align makes up for camera motion: "auto" (the default), "on" or "off".
	Align string
	// Scale is the side of the picture that is analysed, as a share of the
	// frame's, up to 1. Outputs are always at full size.
	Scale float64

	EventOptions
	StreamOptions

	// Progress, if set, is called at the start and as each frame is written,
	// one call at a time. The total is an estimate, and 0 if unknown.
	Progress func(done, total int)
}

// Validate reports the first option that is wrong, whatever the input.
func (o Options) Validate() error {
	if o.Dir == "" {
		return errors.New("no output folder is given")
	}
	for _, name := range o.Save {
		if !slices.Contains(Outputs(), name) {
			return fmt.Errorf("save has %q: each must be one of %v", name, Outputs())
		}
	}
	if o.MasksOnly && o.Resume {
		return errors.New("a run that writes only masks keeps no checkpoint to resume from")
	}
	return cmp.Or(o.reading().Validate(), o.reading().Live.Validate(), o.model().Validate(), o.validateEvents())
}

func (o Options) reading() frames.Options {
	live := frames.LiveOptions{TLSFingerprint: o.TLSFingerprint, Wait: o.Resume}
	return frames.Options{FPS: o.FPS, ByNumber: o.byNumber, Track: o.Track, Span: o.Span, GiveUpAfter: o.GiveUpAfter, Live: live}
}

func (o Options) withDefaults(stream bool) Options {
	switch {
	case o.MasksOnly:
		o.Save = []Output{Masks}
	case len(o.Save) > 0:
	case stream:
		o.Save = DefaultStreamOutputs()
	default:
		o.Save = DefaultOutputs()
	}
	return o
}

func (o Options) model() subtract.Options {
	return subtract.Options{
		Solver: o.Solver, Window: o.Window, Exact: o.Exact, AbsorbAfter: o.AbsorbAfter,
		Sensitivity: o.Sensitivity, Align: o.Align, Scale: o.Scale, Freeze: o.Freeze,
	}
}

// kinds returns the outputs that the folder's layout has room for.
func (o Options) kinds() []outputKind {
	if o.MasksOnly {
		return []outputKind{{Masks, maskNames, openMasks}}
	}
	return outputKinds
}

// patterns names all the files that any run with this layout can leave.
func (o Options) patterns() (patterns []string) {
	if !o.MasksOnly {
		patterns = append(patterns, checkpointName, summaryName)
	}
	for _, kind := range o.kinds() {
		patterns = append(patterns, kind.files)
	}
	return patterns
}
