package decompose

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// probe is how many singular values are followed beyond those in use.
	probe = 8
	// clearGap is the least ratio of neighbouring singular values that ends a group.
	clearGap = 1.3
	// peak is how far the entries of an incoherent matrix reach beyond their root mean square.
	peak = 4.5
)

// stage is the state of a search for the rank under a falling threshold.
type stage struct {
	rank      int
	width     int // the singular values to follow
	threshold float64
}

func (p *problem[T]) firstStage() stage {
	threshold := 2 * p.reach(p.spread)
	if p.ordinary > 0 { // huge outliers inflate the spread
		threshold = min(threshold, 3*p.ordinary)
	}
	return stage{1, p.searchWidth(1), threshold}
}

// searchLimit is the highest rank to look for. Past a third of the columns a
// row has too few spare entries to tell an outlier by.
func (p *problem[T]) searchLimit() int {
	if p.Rank > 0 {
		return p.Rank
	}
	return min(p.rankLimit(), max(p.cols/3, 1))
}

func (p *problem[T]) searchWidth(rank int) int { return min(rank+probe, p.searchLimit()+2, p.cols) }

// reach is how large the entries of an incoherent matrix get, given the norm of its observed ones.
func (p *problem[T]) reach(norm float64) float64 { return peak * norm / math.Sqrt(p.observed) }

// groupEnds lists the ranks that the search could go to next: those before a
// clear gap in the spectrum, as far as the values stay comparable.
func (p *problem[T]) groupEnds(rank int) (ends []int) {
	values := p.svd.values
	for k := rank + 1; k <= p.searchLimit() && k < len(values) && values[k-1] > values[rank]/3; k++ {
		if values[k-1] > clearGap*values[k] {
			ends = append(ends, k)
		}
	}
	return ends
}

// advance lowers the threshold, given the norm of the inliers and the size of
// the step that added them to L. When it would cut into the next group of
// components, they are too widespread to be outliers, and join L. When it would
// cut into something dense with no gap in sight, the search looks further along
// the spectrum first.
func (p *problem[T]) advance(s *stage, inliers, rate float64) {
	lowered, ends := p.lower(s.threshold, 0.7), p.groupEnds(s.rank)
	dense := p.reach(inliers) > 1.5*lowered
	if len(ends) == 0 {
		if dense && s.width < p.searchWidth(p.searchLimit()) {
			s.width = p.searchWidth(2 * s.width)
			return
		}
		ends = []int{min(s.rank+1, p.searchLimit())}
	}
	for _, end := range ends {
		// A sum of several components is nearer to normal, so it reaches less far.
		tails := 0.65 + 0.4/float64(end-s.rank)
		if reach := tails * p.reach(floats.Norm(p.svd.values[s.rank:end], 2)) / rate / math.Sqrt(p.share()); end > s.rank && reach > lowered {
			*s = stage{end, p.searchWidth(end), max(s.threshold, reach)}
			return
		}
	}
	if dense && s.rank < p.Rank { // only noise is left, but this rank was asked for
		s.rank = min(p.Rank, len(p.svd.values))
		s.width = p.searchWidth(s.rank)
		return
	}
	s.threshold = lowered
}

// findRank runs the search for a solver that needs its rank beforehand, and
// leaves in l the truncated SVD at which the last components joined.
func (p *problem[T]) findRank(l *lowRank[T]) {
	s, current, trial := p.firstStage(), l, &lowRank[T]{}
	for range p.MaxIter {
		inliers := math.Sqrt(p.factor(current, s.width, p.hardStep(s.threshold)))
		solved := inliers <= max(p.Tol, 1e-6)*p.size && current != l
		if solved || l.rank() >= p.searchLimit() || p.err != nil || p.ctx.Err() != nil {
			return
		}
		p.advance(&s, inliers, 1)
		if s.rank > l.rank() {
			p.keep(l, p.svd.values[:s.rank])
		}
		p.keep(trial, p.svd.values[:s.rank])
		current = trial
	}
}
