package pipeline

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// FormatVersion is the version of run.json and of the folder that it describes.
const FormatVersion = 1

const (
	summaryName = "run.json"
	maxWarnings = 100
)

// A Summary tells what a run did. It is stored as run.json.
type Summary struct {
	FormatVersion int      `json:"format_version"`
	Input         Input    `json:"input"`
	Settings      Settings `json:"settings"`
	// Frames counts the frames that are in every output.
	Frames int `json:"frames"`
	// Expected estimates what Frames will come to; 0 is unknown.
	Expected int `json:"expected_frames"`
	// Complete says that all of the input that can be read was processed.
	Complete bool `json:"complete"`
	// Error is why the run is not complete, unless it was killed.
	Error string `json:"error,omitempty"`
	// Damaged counts the places at which the input was unreadable, and
	// Warnings describes the first hundred.
	Damaged  int        `json:"damaged"`
	Warnings []string   `json:"warnings"`
	Seconds  StageTimes `json:"seconds"`
	// Changes counts the changes to the view, whichever outputs are saved.
	Changes ChangeCounts `json:"changes,omitempty"`
	// Stream is nil unless the input is one.
	Stream *StreamSummary `json:"stream,omitempty"`
	// Kept counts the frames that an earlier run had done, if this one resumed it.
	Kept int `json:"-"`
}

// Input describes what was read.
type Input struct {
	Path   string  `json:"path"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	FPS    float64 `json:"fps"`
	// ByDate says that pictures were read by their dates, if they have any.
	ByDate bool `json:"by_date,omitempty"`
	// Parts has an entry for each file or folder, of which Path is the first.
	Parts []Part `json:"parts,omitempty"`
}

// A Part is one file or folder of the input.
type Part struct {
	Path string `json:"path"`
	// Fingerprint is that of frames.Fingerprint.
	Fingerprint string `json:"fingerprint"`
	// FirstFrame and Start place its first frame, once any frame of it is done.
	FirstFrame *int     `json:"first_frame,omitempty"`
	Start      *float64 `json:"start,omitempty"`
}

// Settings are the Options that were used, with the defaults filled in. A
// Lambda or Rank of 0 was found for each window.
type Settings struct {
	Name         string   `json:"name,omitempty"`
	Save         []Output `json:"save"`
	Method       string   `json:"method"`
	Penalty      string   `json:"penalty"`
	PenaltyParam float64  `json:"penalty_param"`
	Lambda       float64  `json:"lambda"`
	Rank         int      `json:"rank"`
	Tol          float64  `json:"tol"`
	MaxIter      int      `json:"max_iter"`
	Seed         uint64   `json:"seed"`
	Threads      int      `json:"threads"`
	AbsorbAfter  string   `json:"absorb_after"`
	Start        string   `json:"start"`
	End          string   `json:"end"`
	Step         int      `json:"step"`
	Track        int      `json:"track,omitempty"`
	Model        string   `json:"model"`
	SaveModel    string   `json:"save_model"`
	RollEvery    string   `json:"roll_every,omitempty"`
	Keep         string   `json:"keep,omitempty"`
	// Options has those of its fields that are not recorded above.
	subtract.Options
	EventSettings
	SolverSettings
}

// StageTimes are seconds spent. The last three overlap, so they can add up to
// more than Total.
type StageTimes struct {
	Total      float64 `json:"total"`
	Survey     float64 `json:"survey"`
	Checkpoint float64 `json:"checkpoint"`
	Decode     float64 `json:"decode"`
	Separate   float64 `json:"separate"`
	Write      float64 `json:"write"`
}

// add counts the stages that work on frames.
func (t *StageTimes) add(more StageTimes) {
	t.Checkpoint, t.Decode, t.Separate, t.Write = t.Checkpoint+more.Checkpoint, t.Decode+more.Decode, t.Separate+more.Separate, t.Write+more.Write
}

func addTime(seconds *float64, start time.Time) { *seconds += time.Since(start).Seconds() }

// describe fills in what is known before the first frame.
func (s *Summary) describe(inputs []string, info frames.Info, options Options, model subtract.Options) {
	step := max(options.Span.Step, 1)
	s.Input.Path, s.Input.Width, s.Input.Height = frames.Redact(inputs[0]), info.Width, info.Height
	s.Input.FPS, s.Expected = info.FPS*float64(step), info.Count
	solver := model.Solver.WithDefaults()
	s.Settings = Settings{
		Name: options.Name, Save: options.Save, Method: solver.Method, Penalty: solver.Penalty, PenaltyParam: solver.PenaltyParam,
		Lambda: solver.Lambda, Rank: solver.Rank, Tol: solver.Tol, MaxIter: solver.MaxIter, Seed: solver.Seed,
		Threads: parallel.Workers(solver.Threads), Options: recorded(model), AbsorbAfter: model.AbsorbAfter.String(),
		Start: textOf(options.Span.Start), End: textOf(options.Span.End), Step: step, Track: options.Track,
		RollEvery: textOf(options.RollEvery), Keep: textOf(options.Keep),
		Model: options.Model, SaveModel: options.SaveModel, EventSettings: options.eventSettings(),
	}
	s.Settings.SolverSettings = solverSettings(options.Solver, model.Window)
	if model.AbsorbAfter == Never {
		s.Settings.AbsorbAfter = "never"
	}
}

// recorded is what run.json keeps of the subtractor's options.
func recorded(model subtract.Options) (kept subtract.Options) {
	text, _ := json.Marshal(model) // plain values cannot fail
	_ = json.Unmarshal(text, &kept)
	return kept
}

// textOf is empty for a setting that is not given.
func textOf[T frames.Position | time.Duration](value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprint(value)
}

// add counts a dated folder in the whole stream's summary.
func (s *Summary) add(part *Summary) {
	s.Frames, s.Damaged = s.Frames+part.Frames, s.Damaged+part.Damaged
	s.Warnings = append(s.Warnings, part.Warnings[:min(len(part.Warnings), maxWarnings-len(s.Warnings))]...)
	s.Seconds.add(part.Seconds)
	for kind, count := range part.Changes {
		s.addChanges(kind, count)
	}
}

func (s *Summary) addChanges(kind subtract.Change, count int) {
	if s.Changes == nil {
		s.Changes = ChangeCounts{}
	}
	s.Changes[kind] += count
}

func (s *Summary) addDamage(places []frames.Damage) {
	for _, damage := range places {
		if s.Damaged++; s.Damaged <= maxWarnings {
			s.Warnings = append(s.Warnings, damage.String())
		}
	}
}

// place notes where the part that holds a frame begins.
func (s *Summary) place(mark frames.Bookmark) {
	if parts := s.Input.Parts; len(parts) > 0 && parts[mark.Part].FirstFrame == nil {
		parts[mark.Part].FirstFrame, parts[mark.Part].Start = new(mark.First), new(mark.Start.Seconds())
	}
}

func (s *Summary) finish(err error) {
	if s.Complete = err == nil; !s.Complete {
		s.Error = err.Error()
	}
}

func isSummary(name string) bool { return name == summaryName }

// ReadSummary reads the run.json in a folder of results. A run rewrites it at
// each checkpoint, so it also tells another process how far the run has come.
func ReadSummary(dir string) (*Summary, error) {
	path, summary := filepath.Join(dir, summaryName), new(Summary)
	data, err := os.ReadFile(path)
	switch {
	case err != nil:
		return nil, err
	case json.Unmarshal(data, summary) != nil || summary.FormatVersion < 1:
		return nil, fmt.Errorf("%s is damaged, or not bgsplit's", path)
	case summary.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("%s has version %d, and this release reads up to %d", path, summary.FormatVersion, FormatVersion)
	}
	return summary, nil
}

func (r *run) saveSummary() error {
	r.countLosses()
	r.summary.Seconds.Total = time.Since(r.started).Seconds()
	if !r.options.keepsSummary() {
		return nil
	}
	if err := r.lease.Check(); err != nil {
		return err
	}
	return output.WriteJSON(filepath.Join(r.options.Dir, summaryName), r.summary)
}
