package decompose

import (
	"cmp"
	"math"

	"github.com/bgsplit/bgsplit/decompose/internal/mincut"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// decolor is DECOLOR (Zhou, Yang and Yu, 2013). With W the mask of the outliers,
// and the last sum over neighbours within a frame, it minimises
//
//	½Σ(1 − W)(M − L)² + α‖L‖∗ + βΣW + γΣ|Wₐ − W_b|
//
// by turns: W by a graph cut, then L by soft-impute. α falls while L keeps
// within a budget of rank, and β = ζ²/2 falls until ζ is three deviations of
// the noise. Unlike the paper's, values far above α go unshrunk, or their bias
// would be masked as outliers; and γ = β, not 5β, to spare small objects.
func decolor[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	p.MaxRank = cmp.Or(p.MaxRank, int(math.Sqrt(float64(p.cols))))
	background := p.newPanel(p.cols)
	impute := func(_ *worker[T], t int, l []T) float64 { return addInliers(l, flat(background[t]), T(math.Inf(1)), 1) }
	sparse := func(_ *worker[T], t int, residual []T) { keepMasked(residual, flat(background[t])) }
	alpha, threshold := p.spread, p.firstStage().threshold
	for previous := 0.0; ; {
		count := p.maskOutliers(background, l, threshold)
		squares := p.factor(l, p.proxWidth(l), impute)
		if p.done(l, squares) {
			return sparse
		}
		if math.Abs(squares-previous) < 1e-4*squares {
			p.stop = Stalled
			return sparse
		}
		for round := range 3 {
			if round > 0 {
				p.factor(l, p.proxWidth(l), impute)
			}
			p.prox(l, tapered(0, 8*alpha), alpha)
		}
		previous = squares
		if over := p.rankLimit(); over >= len(p.svd.values) || p.svd.values[over] < alpha {
			alpha, previous = p.lower(alpha, math.Sqrt(0.5)), 0
		}
		noise := math.Sqrt(squares / max(count, 1))
		threshold = min(threshold, max(p.lower(threshold, math.Sqrt(0.5)), 3*noise, 3*p.reach(alpha)))
	}
}

// maskOutliers sets background to M with the best mask unobserved, and counts what is left.
func (p *problem[T]) maskOutliers(background panel[T], l *lowRank[T], threshold float64) float64 {
	p.sweep(l, func(_ *worker[T], t int, l []T) float64 {
		outlierGains(flat(background[t]), l, flat(p.m[t]), T(1/threshold))
		return 0
	})
	if p.FrameWidth > 0 {
		p.cutFrames(background)
	}
	return p.pass(1, func(w *worker[T], t int) {
		tile := flat(background[t])
		keepDrawn(tile, flat(p.m[t]), 0, T(math.NaN()))
		_, count := census(tile)
		w.sums[0] += count
	})[0]
}

// cutFrames turns each entry's gain from being an outlier, in units of β, into
// 1 on the mask that gains most after paying for its outline, and −1 off it.
func (p *problem[T]) cutFrames(gains panel[T]) {
	const beta = 64 // the cut works in whole numbers
	grids := make([]*mincut.Grid, p.threads)
	parallel.For(p.threads, p.cols, func(id, j int) {
		if grids[id] == nil {
			grids[id] = mincut.NewGrid(p.FrameWidth, p.rows/p.FrameWidth)
		}
		frame := grids[id]
		for t, tile := range gains {
			from, to := p.span(t)
			for i, gain := range tile[j][:to-from] {
				frame.Gain[from+i] = int32(gain * beta)
			}
		}
		frame.Cut(beta)
		for t, tile := range gains {
			from, to := p.span(t)
			for i, chosen := range frame.Chosen[from:to] {
				tile[j][i] = vec.If[T](chosen, 1, -1)
			}
		}
	})
}
