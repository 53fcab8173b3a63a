package subtract

import (
	"image"
	"testing"

	"github.com/bgsplit/bgsplit/metrics"
	"github.com/bgsplit/bgsplit/samples"
)

// A film is a scene, rendered.
type film struct {
	size   image.Point
	fps    float64
	frames []image.Image
	truths [][]byte
}

func shoot(scene samples.Scene) *film {
	f := &film{size: image.Pt(scene.Width, scene.Height), fps: 25}
	renderer := samples.NewRenderer(scene)
	for i := range scene.Frames {
		f.add(renderer.Frame(i))
	}
	return f
}

func (f *film) add(pix, truth []byte) {
	f.frames = append(f.frames, &BGR{Pix: pix, Stride: 3 * f.size.X, Width: f.size.X, Height: f.size.Y})
	f.truths = append(f.truths, truth)
}

func (f *film) pix(i int) []byte {
	frame, _ := f.frames[i].(*BGR)
	return frame.Pix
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

func (f *film) subtractor(t testing.TB, options Options) *Subtractor {
	t.Helper()
	options.FPS, options.Size = f.fps, f.size
	s, err := New(options)
	check(t, err)
	return s
}

// primed has seen the film's opening, as when a file is run.
func (f *film) primed(t testing.TB, options Options) *Subtractor {
	t.Helper()
	s := f.subtractor(t, options)
	check(t, s.Prime(t.Context(), f.frames[:min(len(f.frames), s.PrimingFrames())]))
	return s
}

// play applies some of the frames in batches, and shows each result to visit.
func (f *film) play(t testing.TB, s *Subtractor, from, to int, visit func(i int, r *Result)) {
	t.Helper()
	check(t, s.ApplyFunc(t.Context(), f.frames[from:to], func(results []*Result) {
		for _, r := range results {
			visit(from, r)
			from++
		}
	}))
}

func (f *film) firstMasks(t testing.TB, s *Subtractor, count int) (masks [][]byte) {
	t.Helper()
	f.play(t, s, 0, count, func(_ int, r *Result) { masks = append(masks, r.Mask().Pix) })
	return masks
}

// oneByOne gives the masks of frames that are applied singly.
func oneByOne(t testing.TB, s *Subtractor, frames []image.Image) (masks [][]byte) {
	t.Helper()
	for _, frame := range frames {
		r, err := s.Apply(t.Context(), frame)
		check(t, err)
		masks = append(masks, r.Mask().Pix)
	}
	return masks
}

func (f *film) masks(t testing.TB, options Options) [][]byte {
	t.Helper()
	return f.firstMasks(t, f.primed(t, options), len(f.frames))
}

func (f *film) count(masks [][]byte, from, to int) (counts metrics.Counts) {
	for i := from; i < to; i++ {
		counts.Add(masks[i], f.truths[i])
	}
	return counts
}

// remapped gives a film of another size, whose pixels come from where source says.
func (f *film) remapped(width, height int, source func(x, y int) (int, int)) *film {
	g := &film{size: image.Pt(width, height), fps: f.fps}
	for i := range f.frames {
		pix, truth := make([]byte, 0, 3*width*height), make([]byte, width*height)
		for at := range truth {
			x, y := source(at%width, at/width)
			pix, truth[at] = append(pix, f.pix(i)[3*(y*f.size.X+x):][:3]...), f.truths[i][y*f.size.X+x]
		}
		g.add(pix, truth)
	}
	return g
}

// every gives the film at a fraction of its rate.
func (f *film) every(step int) *film {
	g := &film{size: f.size, fps: f.fps / float64(step)}
	for i := 0; i < len(f.frames); i += step {
		g.add(f.pix(i), f.truths[i])
	}
	return g
}
