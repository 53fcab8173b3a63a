package decompose

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// leastSample is how many entries of a row the default sample keeps, if it has them.
const leastSample = 64

// sampledProjections is NO-RMC (Cherapanamjeri, Gupta and Jain, 2017): AltProj
// on a random sample Ω of the entries, a share p of all, with a gradient step
// that makes up for the rest:
//
//	S ← hard(P_Ω(M − L), ζ)
//	L ← Pₖ(L + P_Ω(M − L − S)/p)
func sampledProjections[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	kept := cmp.Or(p.SampleShare, min(max(0.5, leastSample*float64(p.rows)/p.observed), 1))
	sample := p.sample(kept)
	p.observed *= kept
	stage := p.firstStage()
	for {
		rate := p.stableRate(stage.rank)
		sampled := p.factor(l, stage.width, func(_ *worker[T], t int, l []T) float64 {
			return addInliers(l, flat(sample[t]), T(stage.threshold), T(rate))
		})
		squares := sampled / kept
		if p.wouldStop(squares) { // the result is judged on all of M
			squares = p.sweep(l, p.hardStep(stage.threshold))
		}
		if p.done(l, squares) {
			return hardSplit[T](stage.threshold)
		}
		p.advance(&stage, math.Sqrt(sampled), rate)
		p.keep(l, p.svd.values[:stage.rank])
	}
}

// sample returns M with all but a random share of its entries unobserved.
func (p *problem[T]) sample(share float64) panel[T] {
	sample, seed := p.newPanel(p.cols), p.random.Uint64()
	p.pass(0, func(_ *worker[T], t int) {
		random, tile := rand.NewPCG(seed, uint64(t)), flat(sample[t])
		for i := range tile {
			tile[i] = T(int32(random.Uint64() >> 40))
		}
		keepDrawn(tile, flat(p.m[t]), T(share*(1<<24)), T(math.NaN()))
	})
	return sample
}

// stableRate is the step 1/p, or less where a row is so short that the luckiest
// sample of it would overshoot.
func (p *problem[T]) stableRate(rank int) float64 {
	luckiest := math.Sqrt(p.share()) + math.Sqrt(float64(rank+4)/float64(p.cols))
	return min(1/p.share(), 1.5/min(luckiest*luckiest, 1))
}
