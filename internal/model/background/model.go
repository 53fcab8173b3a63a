// Package background keeps the low-rank part L of a window of frames, as
// factors, with each pixel's noise level.
//
// A robust PCA solver finds L's time factors from a sample of the window's
// rows. Each pixel's own factors are then a small weighted
// fit, and a frame's background is its robust projection onto those.
package background

import (
	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/frames/window"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// Columns is the most frames that the window holds.
const Columns = 32

// The variances that rounding and compression leave in the cleanest video.
const (
	LumaFloor   = 2.0
	ChromaFloor = 1.0
)

const (
	// A hidden pixel is stored as the background that was expected there, with
	// this weight in 255. That is too little to outvote a real sighting, and
	// enough to remember the background for as long as it stays hidden.
	hiddenWeight = 4
	// leastWeight lets a lasting change that is not an object be learned.
	leastWeight = 0.1
	// noiseMemory is the number of columns over which noise is averaged.
	noiseMemory = 32
	// unknownVariance is the noise that a pixel is given when first seen.
	unknownVariance = 36
	// tile is the number of pixels worked on while they are in cache.
	tile = 2048
)

// Options say how the window is split.
type Options struct {
	Solver decompose.Options
	// DenseFrames is the number of frames within which the columns lie densely.
	DenseFrames int
}

// A Model is the background of one scene. Explain may run on many
// goroutines at once, while nothing else does.
type Model struct {
	Noise
	options       Options
	width, height int
	window        *window.Window
	// factors has, for each channel, a plane for each component of L. Lights
	// share them, so each fit makes new ones.
	factors [3][][]float32
	probes  probes
	// fitted is the mix of components at the time of the last fit.
	fitted []float32
	// headroom is how much brighter than that most of the window was, as a share.
	headroom float32
	// light is where the search for a frame's light starts.
	light Light
	// stirred counts the frames behind Brighter and Darker.
	stirred int
	scratch [][][]float32
}

// New returns a model that has learned nothing, for Archive to fill.
func New(width, height int, options Options) *Model {
	return &Model{
		Noise:   NewNoise(width * height),
		options: options, width: width, height: height,
		window:  window.New(width*height, options.DenseFrames, Columns),
		scratch: make([][][]float32, parallel.Workers(options.Solver.Threads)),
	}
}

func (m *Model) threads() int { return m.options.Solver.Threads }

// Window has the frames that L is fitted to, with their objects painted over.
func (m *Model) Window() *window.Window { return m.window }

// Age is the number of frames from the window's first column to its last.
func (m *Model) Age() int {
	if columns := m.window.Columns; len(columns) > 0 {
		return columns[len(columns)-1].Index - columns[0].Index
	}
	return 0
}

// Rank is the number of components in L.
func (m *Model) Rank() int { return len(m.factors[0]) }

// eachTile works through the pixels on all cores, lending rows of scratch space.
func (m *Model) eachTile(rows int, do func(from, to int, scratch [][]float32)) {
	pixels := m.width * m.height
	parallel.For(m.threads(), (pixels+tile-1)/tile, func(worker, i int) {
		for len(m.scratch[worker]) < rows {
			// The odd length keeps rows out of each other's cache sets.
			m.scratch[worker] = append(m.scratch[worker], make([]float32, tile+80))
		}
		from, to := i*tile, min((i+1)*tile, pixels)
		scratch := m.scratch[worker][:rows]
		for r := range scratch {
			scratch[r] = scratch[r][:to-from]
		}
		do(from, to, scratch)
	})
}

// Fitted is the light at the time of the last Fit.
func (m *Model) Fitted() Light {
	return NewLight(m.factors, [3][]float32{m.fitted, m.fitted, m.fitted})
}

// Observe makes a frame a column of the window, and learns noise from it.
// Pixels marked in hidden are unobserved. L changes at the next Fit.
func (m *Model) Observe(index int, frame, background *picture.Picture, hidden []uint8) {
	column := m.window.Add(index)
	m.eachTile(2, func(from, to int, residuals [][]float32) {
		f, b := frame.Planes, background.Planes
		for c, values := range column.Values {
			store(values[from:to], hidden[from:], f[c][from:], b[c][from:], picture.Zero[c])
		}
		squareResiduals(residuals[0], residuals[1], f[0][from:], f[1][from:], f[2][from:], b[0][from:], b[1][from:], b[2][from:])
		learnNoise(column.Weights[from:to], hidden[from:],
			m.Usual[from:], m.Wide[from:], m.Chroma[from:], m.Evidence[from:], residuals[0], residuals[1])
	})
}

// Replace forgets what was known of the marked pixels, and takes an observed
// frame to be their background. L changes at the next Fit.
func (m *Model) Replace(index int, frame *picture.Picture, marks []uint8) {
	column := m.window.Add(index)
	for from, to := range picture.Runs(marks) {
		for c, values := range column.Values {
			picture.ToBytes(values[from:to], frame.Planes[c][from:], 1, picture.Zero[c])
		}
		for _, other := range m.window.Columns {
			clear(other.Weights[from:to])
			// Where the solver is shown hidden entries, it must not find the change in L.
			for c, values := range other.Values {
				copy(values[from:to], column.Values[c][from:])
			}
		}
		picture.Mark(column.Weights[from:to])
		for i := from; i < to; i++ {
			m.Usual[i], m.Wide[i], m.Chroma[i], m.Evidence[i] = unknownVariance, unknownVariance, unknownVariance/4, 1
		}
	}
}

// DiscountEvidence says that the window so far is too brief to have told objects from scenery.
func (m *Model) DiscountEvidence() {
	for i := range m.Evidence {
		m.Evidence[i] = 2
	}
}
