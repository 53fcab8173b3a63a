package separate

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/metrics"
	"github.com/bgsplit/bgsplit/samples"
)

// A film is a scene, rendered, as a source.
type film struct {
	info   frames.Info
	frames []*frames.Frame
	truths [][]byte
	next   int
}

func shoot(scene samples.Scene) *film {
	f := &film{info: frames.Info{Width: scene.Width, Height: scene.Height, FPS: 25, Count: scene.Frames}}
	renderer := samples.NewRenderer(scene)
	for i := range scene.Frames {
		pix, truth := renderer.Frame(i)
		f.truths = append(f.truths, truth)
		f.frames = append(f.frames, &frames.Frame{
			Number: i + 1, Time: time.Duration(i) * time.Second / 25, Width: scene.Width, Height: scene.Height, Pix: pix,
		})
	}
	return f
}

func named(t testing.TB, name string) samples.Scene {
	t.Helper()
	scene, err := samples.Named(name)
	check(t, err)
	return scene
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *film) Info() frames.Info { return f.info }
func (f *film) Close() error      { return nil }
func (f *film) Skip() error       { return f.Read(new(frames.Frame)) }

func (f *film) Read(dst *frames.Frame) error {
	if f.next == len(f.frames) {
		return io.EOF
	}
	*dst = *f.frames[f.next]
	f.next++
	return nil
}

func (f *film) separator(t testing.TB, options Options) *Separator {
	t.Helper()
	s, err := New(f.info, options)
	check(t, err)
	return s
}

func (f *film) surveyed(t testing.TB, options Options) *Separator {
	t.Helper()
	s, source := f.separator(t, options), *f
	check(t, s.Survey(t.Context(), &source))
	return s
}

// play splits some of the frames, and shows each result to visit.
func (f *film) play(t testing.TB, s *Separator, from, to int, visit func(i int, r *Result)) {
	t.Helper()
	for batch := range slices.Chunk(f.frames[from:to], BatchSize) {
		var results []*Result
		check(t, s.Split(t.Context(), batch, func(delivered []*Result) { results = delivered }))
		for i, r := range results {
			visit(batch[i].Number-1, r)
			r.Release()
		}
	}
}

func (f *film) firstMasks(t testing.TB, s *Separator, count int) (masks [][]byte) {
	t.Helper()
	f.play(t, s, 0, count, func(_ int, r *Result) {
		mask := make([]byte, f.info.Width*f.info.Height)
		r.Mask(mask)
		masks = append(masks, mask)
	})
	return masks
}

func (f *film) masks(t testing.TB, options Options) [][]byte {
	t.Helper()
	return f.firstMasks(t, f.surveyed(t, options), len(f.frames))
}

func (f *film) count(masks [][]byte, from, to int) (counts metrics.Counts) {
	for i := from; i < to; i++ {
		counts.Add(masks[i], f.truths[i])
	}
	return counts
}

// remapped gives a film of another size, whose pixels come from where source says.
func (f *film) remapped(width, height int, source func(x, y int) (int, int)) *film {
	g := &film{info: f.info}
	g.info.Width, g.info.Height = width, height
	for i, frame := range f.frames {
		pix, truth := make([]byte, 0, 3*width*height), make([]byte, width*height)
		for at := range truth {
			x, y := source(at%width, at/width)
			pix, truth[at] = append(pix, frame.Pix[3*(y*frame.Width+x):][:3]...), f.truths[i][y*frame.Width+x]
		}
		g.truths = append(g.truths, truth)
		g.frames = append(g.frames, &frames.Frame{Number: frame.Number, Time: frame.Time, Width: width, Height: height, Pix: pix})
	}
	return g
}

// every gives the film at a fraction of its rate.
func (f *film) every(step int) *film {
	g := &film{info: f.info}
	for i := 0; i < len(f.frames); i += step {
		g.frames, g.truths = append(g.frames, f.frames[i]), append(g.truths, f.truths[i])
	}
	g.info.FPS, g.info.Count = f.info.FPS/float64(step), len(g.frames)
	return g
}
