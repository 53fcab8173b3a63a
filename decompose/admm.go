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
	f, lambda, pace := p.penalty(l), p.lambda(), p.pace(1/1.5)
	a, s := p.newPanel(p.cols), p.newPanel(p.cols)
	tau, carried := p.spread, 0.0
	for {
		squares := p.factor(l, p.proxWidth(l), func(_ *worker[T], t int, l []T) float64 {
			return admmStep(l, flat(a[t]), flat(s[t]), flat(p.m[t]), T(carried), T(lambda*tau))
		})
		if p.done(l, squares) {
			return func(_ *worker[T], t int, residual []T) { copy(residual, flat(s[t])) }
		}
		p.prox(l, f, tau)
		next := max(tau*pace, p.finestThreshold())
		tau, carried = next, next/tau
	}
}

// proxWidth is how many singular values the step after l may keep.
func (p *problem[T]) proxWidth(l *lowRank[T]) int {
	width := l.rank() + max(probe, l.rank()/4)
	if l.rank() >= len(p.svd.values)-1 {
		width += 2 * l.rank()
	}
	return min(width, p.rankLimit()+2, p.cols)
}

// prox sets l to the proximal point of τf at the matrix last factored.
func (p *problem[T]) prox(l *lowRank[T], f Penalty, tau float64) {
	values := make([]float64, min(len(p.svd.values), p.rankLimit()))
	for i := range values {
		values[i] = f.Prox(i, p.svd.values[i], tau)
	}
	p.keep(l, values)
}

// finestThreshold keeps a threshold on singular values above their rounding error.
func (p *problem[T]) finestThreshold() float64 { return max(1e-7, 100*epsilon[T]()) * p.svd.values[0] }
