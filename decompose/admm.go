package decompose

import "github.com/bgsplit/bgsplit/internal/vec"

// admm minimises Σf(σᵢ(L)) + λ‖S‖₁ subject to L + S = M on the observed
// entries, by the inexact augmented Lagrangian method (Lin, Chen and Ma, 2010).
// With the nuclear norm that is principal component pursuit (Candès, Li, Ma and
// Wright, 2011); with another f the step for L is generalised singular value
// thresholding (Lu et al., 2015). With τ = 1/μ falling geometrically:
//
//	S ← soft(M − L + Y/μ, λτ)
//	L ← prox(M − S + Y/μ, τf)
//	Y ← Y + μ(M − L − S)
func admm[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	f, lambda := p.penalty(l), p.lambda()
	a, s := p.newPanel(p.cols), p.newPanel(p.cols)
	tau, carried := p.spread, 0.0
	for {
		squares := p.factor(l, p.proxWidth(l), func(_ *worker[T], t int, l []T) float64 {
			if carried == 0 {
				copy(flat(a[t]), l) // Y starts at 0
			}
			return admmStep(l, flat(a[t]), flat(s[t]), flat(p.m[t]), T(carried), T(lambda*tau))
		})
		if p.done(l, squares) {
			return func(_ *worker[T], t int, residual []T) { copy(residual, flat(s[t])) }
		}
		p.prox(l, f(tau), tau)
		next := p.lower(tau, 1/1.5)
		tau, carried = next, next/tau
	}
}
