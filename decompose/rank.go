package decompose

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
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
	return stage{1, p.searchWidth(1), 2 * peak * p.spread / math.Sqrt(p.observed)}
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

// nextGroup returns the rank at the widest gap in the spectrum beyond the given
// rank, and whether that gap is clear. If not, it returns the next rank.
func (p *problem[T]) nextGroup(rank int) (end int, found bool) {
	values, widest := p.svd.values, clearGap
	end = min(rank+1, p.searchLimit())
	for k := rank + 1; k <= p.searchLimit() && k < len(values); k++ {
		if values[k-1] > widest*values[k] && values[k-1] > p.finestThreshold() {
			end, found, widest = k, true, values[k-1]/values[k]
		}
	}
	return end, found
}

// advance lowers the threshold, given the norm of the inliers. When it would
// cut into the next group of components, they are too widespread to be
// outliers, and join L. When it would cut into something dense with no gap in
// sight, the search looks further along the spectrum first.
func (p *problem[T]) advance(s *stage, inliers float64) {
	reach := func(norm float64) float64 { return peak * norm / math.Sqrt(p.observed) }
	lowered := s.threshold * p.pace(0.7)
	end, found := p.nextGroup(s.rank)
	group := reach(floats.Norm(p.svd.values[s.rank:end], 2))
	dense := reach(inliers) > 1.5*lowered
	switch {
	case group > lowered:
		*s = stage{end, p.searchWidth(end), max(s.threshold, group)}
	case dense && !found && s.width < p.searchWidth(p.searchLimit()):
		s.width = p.searchWidth(2 * s.width)
	case dense && s.rank < p.Rank:
		s.rank = min(p.Rank, len(p.svd.values))
		s.width = p.searchWidth(s.rank)
	default:
		s.threshold = lowered
	}
}
