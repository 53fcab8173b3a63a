package decompose

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/vec"
)

// altProj is AltProj (Netrapalli, Niranjan, Sanghavi, Anandkumar and Jain,
// 2014). It projects in turn on the sparse matrices and on those of rank k,
// while the threshold ζ falls and k rises by stages:
//
//	S ← hard(M − L, ζ)
//	L ← Pₖ(M − S)
func altProj[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	stage := p.firstStage()
	for {
		squares := p.factor(l, stage.width, p.hardStep(stage.threshold))
		if p.done(l, squares) {
			return hardSplit[T](stage.threshold)
		}
		p.advance(&stage, math.Sqrt(squares), 1)
		p.keep(l, p.svd.values[:stage.rank])
	}
}
