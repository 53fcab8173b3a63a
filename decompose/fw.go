package decompose

import "github.com/bgsplit/bgsplit/internal/vec"

// frankWolfe is Frank-Wolfe with thresholding (Mu, Zhang, Wright and Goldfarb,
// 2016), which needs one singular vector a step:
//
//	S ← soft(M − L, λτ)
//	u ← the leading left singular vector of M − L − S
//	L ← the best matrix whose columns lie in the span of L's and u
//
// The paper searches only the line from L to the new atom, and so gains a rank
// with every step. Searching the span drops the atoms that are of no more use,
// and momentum lets the rows with many outliers keep up as τ falls.
func frankWolfe[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	const momentum = 0.85
	f, lambda := p.penalty(l), p.lambda()
	atom, previous, next := &lowRank[T]{}, &lowRank[T]{}, &lowRank[T]{}
	for tau := p.spread; ; {
		squares := p.factor(l, min(4, p.cols), func(_ *worker[T], t int, l []T) float64 {
			return addClipped(l, flat(p.m[t]), T(lambda*tau), 0)
		})
		if p.done(l, squares) {
			return softSplit[T](lambda * tau)
		}
		gradient := p.svd
		p.keep(atom, gradient.values[:1])
		w := vec.If(previous.rank() == l.rank(), momentum, 0)
		ahead := p.blend(1+w, l, -w, previous)
		if span := p.blend(1, ahead, 1, atom); span.rank() > 0 {
			p.factorWithin(span.left, span.rank(), ahead, p.softStep(lambda*tau))
			p.prox(next, f(tau), tau)
			*previous, *l, *next, p.svd = *l, *next, *previous, gradient
		}
		// L is optimal for this τ once no direction is steeper than τ.
		if gradient.values[0] < 1.05*tau {
			tau = p.lower(tau, 0.85)
		} else {
			tau = p.lower(tau, 1)
		}
	}
}
