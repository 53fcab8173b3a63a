package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/sink"
	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/internal/store/state"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

const checkpointName = "checkpoint.bgsplit"

var checkpointFormat = state.Format{Kind: "checkpoint", Version: 2}

// checkpointFrames is the most work that a killed run loses.
var checkpointFrames = 62 * subtract.BatchSize

// A checkpoint is, with the subtractor's state, all that a run needs to go on.
type checkpoint struct {
	Summary Summary                    `json:"summary"`
	Mark    frames.Bookmark            `json:"mark"`
	Sinks   map[string]json.RawMessage `json:"sinks"`
	// Tracker is nil, and Info zero, in version 1.
	Tracker *events.State `json:"tracker"`
	Info    frames.Info   `json:"info"`
}

// loadCheckpoint reads one of any version, and passes on the subtractor's state.
func loadCheckpoint(path string, saved *checkpoint, state func(io.Reader) error) error {
	if err := checkpointFormat.Load(path, saved, state); err != nil || saved.Tracker != nil {
		return err
	}
	// In version 1, each of three outputs kept the same tracker, in a place of its own.
	var ofEvents struct{ State *events.State }
	var ofReport struct {
		State struct{ Tracker *events.State }
	}
	var ofClips struct{ Tracker *events.State }
	for key, into := range map[string]any{eventsName: &ofEvents, reportName: &ofReport, sink.ClipNames: &ofClips} {
		if text := saved.Sinks[key]; text != nil && json.Unmarshal(text, into) != nil {
			return fmt.Errorf("%s: the checkpoint is damaged", path)
		}
	}
	saved.Tracker = cmp.Or(ofEvents.State, ofReport.State.Tracker, ofClips.Tracker)
	return nil
}

func (r *run) checkpointPath() string { return filepath.Join(r.options.Dir, checkpointName) }

func fingerprints(inputs []string) (parts []Part, err error) {
	parts = make([]Part, len(inputs))
	for i := 0; i < len(inputs) && err == nil; i++ {
		parts[i].Path = inputs[i]
		parts[i].Fingerprint, err = frames.Fingerprint(inputs[i])
	}
	return parts, err
}

// tidy removes what is only there to resume from, unless the run can be resumed.
func (r *run) tidy() error {
	if err := r.lease.Check(); err != nil {
		return err
	}
	if _, err := os.Stat(r.checkpointPath()); err == nil && r.failed {
		return nil
	}
	return r.removeCheckpoint()
}

func (r *run) removeCheckpoint() error {
	for _, path := range []string{r.checkpointPath(), output.Draft(r.checkpointPath())} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return sink.DiscardJournals(r.options.Dir)
}

// claim makes the folder ready: it takes up the results there, or clears them away.
func (r *run) claim() error {
	if r.input.isStream {
		return r.claimForStream()
	}
	if !r.options.Resume {
		return r.clear(r.options.Overwrite, r.options.patterns())
	}
	saved, err := r.findProgress()
	switch {
	case err != nil && !r.options.Overwrite:
		return fmt.Errorf("cannot resume: %w; --overwrite starts again", err)
	case err != nil: // the subtractor may hold part of a checkpoint
		if err := r.prepare(); err != nil {
			return err
		}
		return r.clear(true, r.options.patterns())
	case saved == nil:
		return r.clear(r.options.Overwrite, r.options.patterns())
	case saved.Summary.Complete:
		r.summary, r.summary.Kept = saved.Summary, saved.Summary.Frames
		return nil
	case saved.Summary.Frames == 0: // run.json stays, so that the folder can still be resumed if this run is killed too
		return r.clear(true, slices.DeleteFunc(r.options.patterns(), isSummary))
	}
	return r.resume(saved)
}

func (r *run) clear(replace bool, patterns []string) error {
	if err := output.Claim(r.options.Dir, replace, patterns, slices.Concat(r.input.paths, r.options.Regions, r.options.Ignore)...); err != nil {
		return err
	}
	return sink.DiscardJournals(r.options.Dir)
}

// findProgress returns the folder's checkpoint if it is of this input and these
// settings, and loads the subtractor from it. It returns nil if no run has begun.
func (r *run) findProgress() (*checkpoint, error) {
	stored, err := ReadSummary(r.options.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := r.matches(stored); err != nil {
		return nil, fmt.Errorf("%s holds results %w", r.options.Dir, err)
	}
	if stored.Complete {
		return &checkpoint{Summary: *stored}, nil
	}
	saved := new(checkpoint)
	err = loadCheckpoint(r.checkpointPath(), saved, func(state io.Reader) error {
		if err := r.matches(&saved.Summary); err != nil {
			return fmt.Errorf("it is for results %w", err)
		}
		return r.subtractor.ReadState(state)
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return saved, err
}

func (r *run) resume(saved *checkpoint) error {
	if err := r.input.recording.Resume(saved.Mark); err != nil {
		return err
	}
	saved.Summary.Settings, saved.Summary.Kept = r.summary.Settings, saved.Summary.Frames
	r.summary, r.resumed, r.input.damage = saved.Summary, *saved, nil
	r.started = r.started.Add(-time.Duration(r.summary.Seconds.Total * float64(time.Second)))
	return nil
}

// incomparable names the settings in which results of the first release may
// differ from a run that was asked for in the same words.
func (r *run) incomparable(stored *Summary) (names []string) {
	if stored.Settings.MaxRank != nil {
		return nil
	}
	names = []string{"max_rank", "outlier_share", "sample_share", "custom_penalty"} // it did not record them
	if solver := r.options.Solver; solver.Method == "" && solver.Penalty == "" && solver.Lambda == 0 && stored.Settings.Method == "altproj" {
		names = append(names, "method", "penalty", "penalty_param") // that was its default
	}
	if r.options.FPS == 0 && !slices.ContainsFunc(r.input.paths, isFolder) && r.summary.Input.FPS != stored.Input.FPS {
		names = append(names, "fps") // it misread some files' rates
		if r.options.Window == 0 {
			names = append(names, "window")
		}
	}
	return names
}

// matches says how the input or the settings of stored results differ, if they do.
func (r *run) matches(stored *Summary) error {
	s := &r.summary
	sameContent := func(a, b Part) bool { return a.Fingerprint == b.Fingerprint }
	if !slices.EqualFunc(s.Input.Parts, stored.Input.Parts, sameContent) {
		return fmt.Errorf("of other input, or %s has changed since", stored.Input.Path)
	}
	now, then := s.decisive(), stored.decisive()
	both := maps.Clone(now)
	maps.Copy(both, then)
	for _, name := range r.incomparable(stored) {
		delete(both, name)
	}
	if !stored.Complete {
		delete(both, "save_model") // the model has not been written yet, so its name may change
	}
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if !reflect.DeepEqual(now[name], then[name]) {
			was, _ := json.Marshal(then[name])
			is, _ := json.Marshal(now[name])
			return fmt.Errorf("with %s %s, not %s", strings.ReplaceAll(name, "_", "-"), was, is)
		}
	}
	return nil
}

// decisive returns, by name, the settings that the results depend on.
func (s *Summary) decisive() (named map[string]any) {
	settings := s.Settings
	settings.Threads, settings.Name, settings.Save = 0, "", slices.Compact(slices.Sorted(slices.Values(settings.Save)))
	text, _ := json.Marshal(settings) // plain values cannot fail
	_ = json.Unmarshal(text, &named)
	named["fps"] = s.Input.FPS
	return named
}
