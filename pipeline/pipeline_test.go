package pipeline

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A recorder is a caller's own sink.
type recorder struct {
	numbers []int
	masks   [][]byte
	notices []EventNotice
	ends    []End
	failAt  int
}

var errRecorder = errors.New("the recorder is full")

func (r *recorder) Write(f *Frame) error {
	if f.Number == r.failAt {
		return errRecorder
	}
	if f.Image.Bounds().Size() != image.Pt(f.Info.Width, f.Info.Height) {
		return errors.New("the image is not the source's size")
	}
	r.numbers, r.masks, r.notices = append(r.numbers, f.Number), append(r.masks, f.Result.Mask().Pix), append(r.notices, f.Events...)
	return nil
}

func (r *recorder) Finish(end End) error {
	r.ends, r.notices = append(r.ends, end), append(r.notices, end.Events...)
	return nil
}

// A memorySource is a caller's own source.
type memorySource struct {
	info frames.Info
	rest []frames.Frame
}

func sourceOf(all []frames.Frame) *memorySource {
	return &memorySource{frames.Info{Width: all[0].Width, Height: all[0].Height, FPS: 10, Count: len(all)}, all}
}

func (s *memorySource) Info() frames.Info { return s.info }
func (s *memorySource) Close() error      { return nil }
func (s *memorySource) Skip() error       { return s.Read(new(frames.Frame)) }

func (s *memorySource) Read(dst *frames.Frame) error {
	if len(s.rest) == 0 {
		return io.EOF
	}
	*dst, s.rest = s.rest[0], s.rest[1:]
	return nil
}

func TestOwnPartsGiveWhatRunGives(t *testing.T) {
	input, inRun, own := visits(t), new(recorder), new(recorder)
	options := Options{Dir: t.TempDir(), Save: []Output{Masks, Events, Clips}, Sinks: []Sink{inRun}}
	mustRun(t, options, input)

	all, dir := readVideo(t, input), t.TempDir()
	s, err := subtract.New(subtract.Options{FPS: 10})
	must(t, err)
	must(t, Prime(t.Context(), s, sourceOf(all)))
	files, err := OpenFolder(dir, sourceOf(all).Info(), options.Save...)
	must(t, err)
	must(t, Pipeline{Source: sourceOf(all), Subtractor: s, Sinks: append(files, own)}.Run(t.Context()))

	if len(own.numbers) != 150 || !slices.IsSorted(own.numbers) || len(own.notices) != 8 || len(own.ends) != 1 || own.ends[0].Stopped {
		t.Errorf("the sink got %d frames, %d notices and the ends %v", len(own.numbers), len(own.notices), own.ends)
	}
	if !reflect.DeepEqual(own, inRun) || !maps.EqualFunc(contents(t, dir), contents(t, options.Dir), bytes.Equal) {
		t.Error("the results differ from Run's")
	}
	if _, err := OpenFolder(dir, sourceOf(all).Info()); err == nil {
		t.Error("a folder with results was opened again")
	}
}

func TestSinksAreFinishedAfterAFailureOrAStop(t *testing.T) {
	all := readVideo(t, visits(t))
	failing, other := &recorder{failAt: 45}, new(recorder)
	err := Pipeline{Source: sourceOf(all), Sinks: []Sink{failing, other}}.Run(t.Context())
	if !errors.Is(err, errRecorder) || len(failing.numbers) != 44 || len(other.numbers) < 45 || !failing.ends[0].Stopped || !other.ends[0].Stopped {
		t.Errorf("got %v after %d and %d frames", err, len(failing.numbers), len(other.numbers))
	}

	ctx, stop := context.WithCancel(t.Context())
	other = new(recorder)
	err = Pipeline{Source: sourceOf(all), Sinks: []Sink{other, SinkFunc(func(*Frame) error { stop(); return nil })}}.Run(ctx)
	if !errors.Is(err, context.Canceled) || !other.ends[0].Stopped {
		t.Errorf("a stop gives %v", err)
	}

	all[20].Width--
	if err := (Pipeline{Source: sourceOf(all)}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "frame 21 is 63x48") {
		t.Errorf("a frame of another size gives %v", err)
	}
}

func TestRunWithoutAFolderWritesNothing(t *testing.T) {
	input, own := visits(t), new(recorder)
	t.Chdir(t.TempDir())
	summary := mustRun(t, Options{Sinks: []Sink{own}}, input)
	if left := names("*"); summary.Frames != 150 || len(own.masks) != 150 || left != nil {
		t.Errorf("%d frames and %d masks, and the files %v", summary.Frames, len(own.masks), left)
	}
}

// Options repeats the subtractor's settings, so that they can be named in a literal.
func TestEverySettingReachesTheSubtractor(t *testing.T) {
	o := Options{Window: 1, Exact: true, AbsorbAfter: time.Second, Sensitivity: 1, Align: "on", Scale: 1, Freeze: true}
	o.Solver.Rank = 1
	for field, value := range reflect.ValueOf(o.model()).Fields() {
		if fromInput := slices.Contains([]string{"FPS", "Size", "Region"}, field.Name); value.IsZero() != fromInput {
			t.Errorf("%s is %v", field.Name, value)
		}
	}
}
