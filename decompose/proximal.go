package decompose

// The steps shared by the solvers that minimise a penalty. All but ADMM work on
//
//	F(L) = min over S of ½‖M − L − S‖² + τ(Σf(σᵢ(L)) + λ‖S‖₁)
//
// and lower τ as they go. The best S is soft(M − L, λτ), so it is never stored,
// and the first term becomes Huber's loss, whose gradient is 1-Lipschitz.

// softStep turns L into M − soft(M − L, threshold): a gradient step on Huber's loss.
func (p *problem[T]) softStep(threshold float64) step[T] {
	return func(_ *worker[T], t int, l []T) float64 { return addClipped(l, flat(p.m[t]), T(threshold), 1) }
}

// objective returns F(l) and ‖M − L − S‖².
func (p *problem[T]) objective(l *lowRank[T], f Penalty, tau float64) (value, squares float64) {
	build, threshold := l.builder(), T(p.lambda()*tau)
	sums := p.pass(2, func(w *worker[T], t int) {
		build(w.tile, t)
		loss, squares := huber(flat(w.tile), flat(p.m[t]), threshold)
		w.sums[0] += loss
		w.sums[1] += squares
	})
	for i, sigma := range l.values {
		sums[0] += tau * f.Value(i, sigma)
	}
	return sums[0], sums[1]
}

// proxWidth is how many singular values to find for the step after l: more if
// the last step kept nearly all that it had.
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
	// Values under the tolerance are the rounding of float32 data.
	p.keep(l, above(values, min(10*p.Tol, 1e-7)*values[0]))
}
