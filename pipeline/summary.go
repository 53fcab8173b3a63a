package pipeline

import (
	"path/filepath"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/output"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/separate"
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
	// Complete says that all of the input that can be read was processed.
	Complete bool `json:"complete"`
	// Error is why the run is not complete, if it lived to say.
	Error string `json:"error,omitempty"`
	// Damaged counts the places at which the input was unreadable, and
	// Warnings describes the first hundred.
	Damaged  int        `json:"damaged"`
	Warnings []string   `json:"warnings"`
	Seconds  StageTimes `json:"seconds"`
}

// Input describes what was read.
type Input struct {
	Path   string  `json:"path"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	FPS    float64 `json:"fps"`
}

// Settings are the Options that were used, with the defaults filled in. A
// Lambda or Rank of 0 was found for each window.
type Settings struct {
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
	Window       int      `json:"window"`
	Exact        bool     `json:"exact"`
	AbsorbAfter  string   `json:"absorb_after"`
	Sensitivity  float64  `json:"sensitivity"`
	Align        string   `json:"align"`
	Scale        float64  `json:"scale"`
	EventSettings
}

// StageTimes are seconds spent. The last three overlap, so they can add up to
// more than Total.
type StageTimes struct {
	Total    float64 `json:"total"`
	Survey   float64 `json:"survey"`
	Decode   float64 `json:"decode"`
	Separate float64 `json:"separate"`
	Write    float64 `json:"write"`
}

func addTime(seconds *float64, start time.Time) { *seconds += time.Since(start).Seconds() }

func (s *Summary) describe(input string, info frames.Info, save []Output, model separate.Options) {
	s.Input = Input{input, info.Width, info.Height, info.FPS}
	solver := model.Solver.WithDefaults()
	s.Settings = Settings{
		Save: save, Method: solver.Method, Penalty: solver.Penalty, PenaltyParam: solver.PenaltyParam,
		Lambda: solver.Lambda, Rank: solver.Rank, Tol: solver.Tol, MaxIter: solver.MaxIter, Seed: solver.Seed,
		Threads: parallel.Workers(solver.Threads), Window: model.Window, Exact: model.Exact,
		AbsorbAfter: model.AbsorbAfter.String(), Sensitivity: model.Sensitivity, Align: model.Align, Scale: model.Scale,
	}
	if model.AbsorbAfter == Never {
		s.Settings.AbsorbAfter = "never"
	}
}

func (s *Summary) addDamage(damage frames.Damage) {
	if s.Damaged++; s.Damaged <= maxWarnings {
		s.Warnings = append(s.Warnings, damage.String())
	}
}

func (s *Summary) finish(err error, elapsed time.Duration) {
	s.Seconds.Total = elapsed.Seconds()
	if s.Complete = err == nil; !s.Complete {
		s.Error = err.Error()
	}
}

func (r *run) saveSummary() error {
	if r.options.MasksOnly {
		return nil
	}
	return output.WriteJSON(filepath.Join(r.options.Dir, summaryName), r.summary)
}
