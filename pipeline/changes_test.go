package pipeline

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
	"github.com/bgsplit/bgsplit/samples"
)

func TestCutIsReportedAndSurvivesAKill(t *testing.T) {
	checkpointEvery(t, 56) // the second falls between the cut and the end of its gap
	scene, err := samples.Named("cut")
	scene.Frames = 160
	root, killed := t.TempDir(), t.TempDir()
	must(t, err, scene.Write(root))
	input, options := filepath.Join(root, "input"), Options{Dir: t.TempDir(), Resume: true, Save: []Output{Events, Report}}
	var told []ChangeNotice
	options.OnChange = func(c Change, ended bool) { told = append(told, ChangeNotice{Change: c, Ended: ended}) }
	options.Progress = func(done, _ int) {
		if done == 150 {
			awaitCheckpoint(options.Dir)
			if err := os.CopyFS(killed, os.DirFS(options.Dir)); err != nil {
				t.Error(err)
			}
		}
	}
	whole, want := mustRun(t, options, input), contents(t, options.Dir)
	var saved struct{ Changes []Change }
	must(t, json.Unmarshal(want[eventsName], &saved))
	if len(told) != 2 || told[0].Ended || !slices.Equal(saved.Changes, []Change{told[1].Change}) {
		t.Fatalf("told of %+v, and saved %+v", told, saved.Changes)
	}
	if off := told[1].FirstFrame - (scene.CutAt + 1); told[1].Kind != subtract.Cut || max(off, -off) > 4 {
		t.Errorf("got %+v", told[1])
	}

	options.Dir, options.Progress = killed, nil
	resumed, once := mustRun(t, options, input), ChangeCounts{subtract.Cut: 1}
	sameFiles(t, contents(t, killed), want)
	if resumed.Kept != 112 || !maps.Equal(whole.Changes, once) || !maps.Equal(resumed.Changes, once) {
		t.Errorf("counted %v, and after keeping %d frames %v", whole.Changes, resumed.Kept, resumed.Changes)
	}
}

func TestHealthFailsWhileTheSceneIsHidden(t *testing.T) {
	r := &run{options: Options{Dir: t.TempDir()}, input: &input{recording: new(frames.Recording), outages: new(outageLog)}}
	r.summary = Summary{FormatVersion: FormatVersion, Settings: Settings{Name: "gate", RollEvery: "1h"}, Stream: new(StreamSummary)}
	must(t, r.saveSummary())
	for _, step := range []struct {
		kind  subtract.Change
		ended bool
		want  string
	}{
		{subtract.Moving, false, "<nil>"},
		{subtract.Cut, false, "<nil>"},
		{subtract.Covered, false, "gate does not show its scene: camera covered"},
		{subtract.Blinded, false, "camera covered"},
		{subtract.Covered, true, "camera blinded"},
		{subtract.Blinded, true, "<nil>"},
		{subtract.SignalLost, false, "signal lost"},
	} {
		must(t, r.noteObscured(step.kind, step.ended))
		if !healthSays(r.options.Dir, step.want)() {
			t.Errorf("after %+v, got %v", step, CheckHealth(r.options.Dir))
		}
	}
}
