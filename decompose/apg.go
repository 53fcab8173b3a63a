package decompose

import "github.com/bgsplit/bgsplit/internal/vec"

// acceleratedGradient is accelerated proximal gradient with continuation (Lin,
// Ganesh, Wright, Wu, Chen and Ma, 2009):
//
//	Y ← L + w(L − L₋)
//	L ← prox(M − soft(M − Y, λτ), τf)
//
// Should that raise F, the step is taken from L instead (Li and Lin, 2015),
// which makes the method monotone for nonconvex penalties too.
func acceleratedGradient[T vec.Float](p *problem[T], l *lowRank[T]) split[T] {
	f, lambda := p.penalty(l), p.lambda()
	previous, next := &lowRank[T]{}, &lowRank[T]{}
	for tau, run := p.spread, 0.0; ; tau, run = p.lower(tau, 0.65), run+1 {
		value, squares := p.objective(l, f(tau), tau)
		if p.done(l, squares) {
			return softSplit[T](lambda * tau)
		}
		stepFrom := func(y *lowRank[T]) {
			p.factor(y, p.proxWidth(l), p.softStep(lambda*tau))
			p.prox(next, f(tau), tau)
		}
		momentum := run / (run + 3)
		stepFrom(p.blend(1+momentum, l, -momentum, previous))
		if reached, _ := p.objective(next, f(tau), tau); reached > value && run > 0 {
			stepFrom(l)
			run = 0
		}
		*previous, *l, *next = *l, *next, *previous
	}
}
