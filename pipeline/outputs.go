package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/sink"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// An Output is something that can be saved in a result folder.
type Output string

// The outputs, and where they go in the folder.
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
	Plate            Output = "plate"             // plate.png: the empty scene, from the whole recording
	Cutout           Output = "cutout"            // cutout/cut000001.png onward: the foreground, with soft alpha
	Sparse           Output = "sparse"            // sparse/s000001.png onward: S, about mid-grey
)

// An outputKind is an Output's files, as a pattern for output.Claim, and their sink.
type outputKind struct {
	name  Output
	files string
	open  sink.Opener // nil if another row's sink writes these files
}

var outputKinds = []outputKind{
	{Masks, "masks/" + maskNames, sink.Masks},
	{Masks, "times.csv", sink.Times},
	{Stills, "stills/bg#.png", sink.Stills},
	{Events, eventsName, sink.Events},
	{Events, "events.csv", nil},
	{Report, reportName, sink.Report},
	{Snapshots, sink.SnapshotNames, nil},
	{Clips, sink.ClipNames, sink.Clips},
	{Background, "background.mp4", sink.BackgroundVideo},
	{Foreground, "foreground.mp4", sink.ForegroundVideo},
	{Overlay, "overlay.mp4", sink.OverlayVideo},
	{MaskVideo, "masks.mkv", sink.MaskVideo},
	{BackgroundFrames, "backgrounds/bg#.png", sink.Backgrounds},
	{Plate, "plate.png", sink.Plate},
	{Cutout, "cutout/cut#.png", sink.Cutouts},
	{Sparse, "sparse/s#.png", sink.Sparse},
}

const maskNames, eventsName, reportName = "bin#.png", "events.json", "report.html"

// Outputs lists every Output.
func Outputs() (all []Output) {
	for _, kind := range outputKinds {
		all = append(all, kind.name)
	}
	return slices.Compact(all)
}

// DefaultOutputs lists what is saved unless Options.Save says otherwise.
func DefaultOutputs() []Output { return []Output{Masks, Stills, Events, Report} }

// SnapshotPath returns the path of an event's snapshot in its result folder.
// With Snapshots saved, the file is there before OnEvent is told of the event.
func SnapshotPath(event Event) string { return sink.NumberedPath(sink.SnapshotNames, event.Number) }

// MaskStream is a sink that writes the masks as grey YUV4MPEG2 video, which
// ffmpeg reads from a pipe.
func MaskStream(w io.Writer) Sink { return sink.MaskStream(w) }

// OpenFolder returns the sinks that write outputs into a folder, as Run does but
// without run.json and checkpoints. A folder that holds results is refused.
func OpenFolder(dir string, info frames.Info, save ...Output) ([]Sink, error) {
	o := Options{Dir: dir, Save: save}.withDefaults(false)
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if err := output.Claim(dir, false, o.patterns()); err != nil {
		return nil, err
	}
	info.FPS = cmp.Or(info.FPS, frames.DefaultFPS)
	outputs, err := o.openOutputs(o.setup(info), nil)
	sinks := append(outputs.sinks(), sink.Tidy(dir))
	if err != nil {
		for _, s := range sinks {
			_ = s.Finish(End{Stopped: true}) // the first failure says more
		}
		return nil, err
	}
	return sinks, nil
}

func (o Options) saves(name Output) bool { return slices.Contains(o.Save, name) }

func (o Options) validateOutputs() error {
	for _, name := range o.Save {
		if !slices.Contains(Outputs(), name) {
			return fmt.Errorf("save has %q: each must be one of %v", name, Outputs())
		}
	}
	return nil
}

// kinds returns the outputs that the folder's layout has room for.
func (o Options) kinds() []outputKind {
	if o.MasksOnly {
		return []outputKind{{Masks, maskNames, sink.Masks}}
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

func (o Options) setup(info frames.Info) sink.Setup {
	return sink.Setup{
		Dir: o.Dir, Info: info, Writers: min(parallel.Workers(o.Solver.Threads), subtract.BatchSize), Watched: o.watched,
		EventFiles: o.saves(Events), Snapshots: o.saves(Snapshots), Clips: o.saves(Clips), OnEvent: o.OnEvent, OnChange: o.OnChange,
	}
}

// openOutputs are the sinks of a folder.
type openOutputs []openOutput

type openOutput struct {
	key string // in a checkpoint
	*sink.Files
}

// openOutputs returns, even with an error, those that must be finished.
func (o Options) openOutputs(setup sink.Setup, saved map[string]json.RawMessage) (opened openOutputs, err error) {
	for _, kind := range o.kinds() {
		needed := o.saves(kind.name) || kind.name == Events && (o.hasListener() || o.saves(Snapshots))
		if kind.open == nil || !needed {
			continue
		}
		path := filepath.Join(o.Dir, kind.files)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return opened, err
		}
		files, err := kind.open(setup, path, saved[kind.files])
		if err != nil {
			return opened, err
		}
		opened = append(opened, openOutput{kind.files, files})
	}
	return opened, nil
}

func (all openOutputs) sinks() (sinks []Sink) {
	for _, o := range all {
		sinks = append(sinks, o.Files)
	}
	return sinks
}

func (all openOutputs) checkpoint() (saved map[string]json.RawMessage, err error) {
	saved = map[string]json.RawMessage{}
	for _, o := range all {
		if o.Checkpoint == nil {
			continue
		}
		if saved[o.key], err = o.Checkpoint(); err != nil {
			return nil, err
		}
	}
	return saved, nil
}
