package decompose

import "github.com/bgsplit/bgsplit/internal/vec"

// reweighted is the iteratively reweighted nuclear norm (Lu, Tang, Yan and Lin,
// 2014). A concave f lies under its tangent at L, so each step takes the
// proximal point of that tangent, a weighted nuclear norm:
//
//	wᵢ ← f′(σᵢ(L))
//	L ← prox(M − soft(M − L, λτ), τΣwᵢσᵢ)
func reweighted[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	f, lambda := p.penalty(l), p.lambda()
	for tau := p.spread; ; tau = p.lower(tau, 0.88) {
		squares := p.factor(l, p.proxWidth(l), p.softStep(lambda*tau))
		if p.done(l, squares) {
			return softSplit[T](lambda * tau)
		}
		tangent := weights(func(i int) float64 {
			if i < l.rank() {
				return f(tau).Slope(i, max(l.values[i], tau))
			}
			return f(tau).Slope(i, tau) // a slope at 0 may be infinite, and would bar the component for good
		})
		p.prox(l, tangent, tau)
	}
}
