package decompose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/internal/vec"
)

var errDiverged = errors.New("the iteration diverged")

// problem is what all solvers share: the matrix, the options and the progress.
// The matrix is held tall, and in a unit that brings its largest entry near 1.
type problem[T vec.Float] struct {
	Options
	tiling[T]
	ctx    context.Context
	random *rand.Rand

	m          panel[T] // NaN where unobserved, and in the padding
	transposed bool
	unit       float64  // the caller's value of 1
	units      units[T] // and of each line, if M is balanced
	givenNorm  float64  // ‖M‖ before that
	norm       float64  // ‖M‖
	observed   float64  // the number of entries that are not NaN
	size       float64  // ‖M‖, or less if huge outliers make up most of that
	goal       float64  // the ‖M − L − S‖ that meets Tol
	ordinary   float64  // the magnitude past which an entry is left out of the start
	spread     float64  // the spectral norm of what the start leaves of M
	spare      panel[T] // for compress
	svd        partialSVD[T]

	iteration int
	residual  float64
	stop      StopReason
	err       error
}

func newProblem[T vec.Float](ctx context.Context, m mat.Matrix, options Options) *problem[T] {
	p := &problem[T]{Options: options, ctx: ctx, random: rand.New(rand.NewPCG(options.Seed, 0)), iteration: -1}
	rows, cols := m.Dims()
	if p.transposed = options.transposes(rows, cols); p.transposed {
		rows, cols = cols, rows
	}
	p.tiling = newTiling[T](rows, cols, options.Threads)
	return p
}

// transposes reports whether a matrix is turned to make it tall. Frames must stay columns.
func (o Options) transposes(rows, cols int) bool { return rows < cols && o.FrameWidth == 0 }

// share is the part of M that is observed.
func (p *problem[T]) share() float64 { return p.observed / float64(p.rows) / float64(p.cols) }

// lambda is the weight of ‖S‖₁.
func (p *problem[T]) lambda() float64 {
	return cmp.Or(p.Lambda, 1/math.Sqrt(p.share()*float64(max(p.rows, p.cols))))
}

// rankLimit is the highest rank that the options allow.
func (p *problem[T]) rankLimit() int { return min(cmp.Or(p.Rank, p.MaxRank, p.cols), p.cols) }

// lower returns a solver's next threshold, given the factor that suits a loose
// tolerance and a full matrix. A row whose fit falls behind the threshold never
// catches up, so a tight tolerance slows the fall, as do holes. A small budget
// of iterations hastens it, to end near Tol.
func (p *problem[T]) lower(threshold, brisk float64) float64 {
	far := 100 * p.size // only huge outliers put a threshold above this
	if threshold > far {
		return threshold / 2
	}
	tightness := min(max(math.Log10(1e-5/p.Tol)/2, 0), 1)
	if p.Method == defaultMethod { // it is there to be right, also at a loose tolerance
		tightness = 1
	}
	patient := math.Pow(brisk, p.share()*(1-0.65*tightness))
	hurried := math.Pow(p.goal/min(p.spread, far)/10, 1/float64(p.MaxIter))
	return max(threshold*min(patient, max(hurried, 0.6)), epsilon[T]()*p.size/10)
}

// done records an estimate whose ‖M − L − S‖² is squares, and reports whether
// to stop at it. The first call is for the start, which is no iteration.
func (p *problem[T]) done(l *lowRank[T], squares float64) bool {
	p.iteration++
	p.residual = math.Sqrt(squares) / p.norm
	if p.OnIteration != nil && p.iteration > 0 {
		p.OnIteration(Progress{p.iteration, l.rank(), p.residual})
	}
	p.err = cmp.Or(p.err, p.ctx.Err(), p.checkMemory(p.rows, p.cols, l.rank()))
	switch {
	case math.IsNaN(squares) || math.IsInf(squares, 0):
		p.err = errDiverged
	case math.Sqrt(squares) <= p.goal && p.iteration > 0:
		p.stop = Converged
	case p.iteration >= p.MaxIter:
		p.stop = IterationLimit
	}
	return p.stop != 0 || p.err != nil
}

// wouldStop reports whether done would end the solve at this ‖M − L − S‖².
func (p *problem[T]) wouldStop(squares float64) bool {
	return math.Sqrt(squares) <= p.goal || p.iteration+1 >= p.MaxIter
}
