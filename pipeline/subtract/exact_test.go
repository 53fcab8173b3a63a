package subtract

import (
	"bytes"
	"context"
	"image"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/samples"
)

// boxes has black and white boxes that cross a scene, since Exact sees only brightness.
func boxes(seed uint64, camera samples.Camera) *film {
	f := shoot(samples.Scene{Width: 128, Height: 96, Frames: 80, Seed: seed, Camera: camera})
	for i := range f.frames {
		for k, level := range []byte{0, 255} {
			box := image.Rect(0, 0, 16, 14).Add(image.Pt((5*i+50*k)%110, 20+40*k))
			for at := range f.truths[i] {
				if image.Pt(at%128, at/128).In(box) {
					f.truths[i][at] = 255
					copy(f.pix(i)[3*at:], []byte{level, level, level})
				}
			}
		}
	}
	return f
}

func (f *film) exactScore(t *testing.T, options Options) float64 {
	t.Helper()
	options.Exact, options.Window = true, 40
	return f.count(f.masks(t, options), 0, len(f.frames)).FMeasure()
}

// deadStep is a penalty whose step leaves nothing of L.
type deadStep struct{}

func (deadStep) Value(_ int, x float64) float64     { return x }
func (deadStep) Slope(int, float64) float64         { return 1 }
func (deadStep) Prox(int, float64, float64) float64 { return 0 }

func TestExactMasksComeFromTheSolver(t *testing.T) {
	for seed := range uint64(3) {
		f := boxes(seed, samples.Camera{Noise: 2})
		for _, method := range []string{"altproj", "gd", "pcp", "nonconvex", "decolor"} {
			if score := f.exactScore(t, Options{Solver: decompose.Options{Method: method}}); score < 0.85 {
				t.Errorf("scene %d: %s has an F-measure of %.3f", seed, method, score)
			}
		}
		for _, broken := range []decompose.Options{{Lambda: 1000}, {Lambda: 1e-6}, {CustomPenalty: deadStep{}}} {
			if score := f.exactScore(t, Options{Solver: broken}); score > 0.3 {
				t.Errorf("scene %d: %+v has an F-measure of %.3f", seed, broken, score)
			}
		}
	}
}

func TestExactAlignsAShakingCamera(t *testing.T) {
	for seed := range uint64(3) {
		f := boxes(seed, named(t, "jitter").Camera)
		if aligned, not := f.exactScore(t, Options{}), f.exactScore(t, Options{Align: "off"}); aligned < 0.8 || aligned < not {
			t.Errorf("scene %d: F-measure is %.3f aligned and %.3f not", seed, aligned, not)
		}
	}
}

// firstColumn takes a window's first frame for the background of all.
type firstColumn struct{ shapes *[][2]int }

func (s firstColumn) Split(_ context.Context, m mat.Matrix, _ decompose.Options) (decompose.Parts, error) {
	rows, cols := m.Dims()
	*s.shapes = append(*s.shapes, [2]int{rows, cols})
	l := mat.NewDense(rows, cols, nil)
	l.Apply(func(i, _ int, _ float64) float64 { return m.At(i, 0) }, l)
	return decompose.Parts{L: l}, nil
}

func TestExactGivesASolverWholeWindowsAndShowsItsS(t *testing.T) {
	f := boxes(1, samples.Camera{})
	var shapes [][2]int
	s := f.primed(t, Options{Exact: true, Window: 40, Solver: decompose.Options{CustomSolver: firstColumn{&shapes}}})
	results, err := s.ApplyAll(t.Context(), f.frames)
	check(t, err)
	if !slices.Equal(shapes, slices.Repeat([][2]int{{128 * 96, 40}}, 4)) {
		t.Errorf("the solver was given %v", shapes)
	}
	// In frame 10 the black box has come to 50, 20, and left 0, 20, where L has it.
	sparse, err := results[10].Sparse(nil)
	check(t, err)
	if came, left, same := sparse.GrayAt(58, 27).Y, sparse.GrayAt(8, 27).Y, sparse.GrayAt(64, 90).Y; came > 110 || left < 146 || same != 128 {
		t.Errorf("S is %d, %d and %d", came, left, same)
	}
}

func TestExactResumes(t *testing.T) {
	f, options := boxes(1, samples.Camera{Noise: 2}), Options{Exact: true, Window: 40}
	whole, s := f.masks(t, options), f.subtractor(t, options)
	check(t, s.ReadState(bytes.NewReader(f.saved(t, options, 60))))
	f.play(t, s, 60, 80, func(i int, r *Result) {
		if !bytes.Equal(r.Mask().Pix, whole[i]) {
			t.Errorf("frame %d differs from an unbroken run's", i)
		}
	})
	// A model that was learned without Exact gives its frames to the window.
	s = f.subtractor(t, options)
	check(t, s.ReadState(bytes.NewReader(f.saved(t, Options{}, 64))))
	if score := f.count(append(whole[:79:79], oneByOne(t, s, f.frames[79:])...), 79, 80).FMeasure(); score < 0.85 {
		t.Errorf("F-measure is %.3f", score)
	}
}
