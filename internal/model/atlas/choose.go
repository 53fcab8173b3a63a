package atlas

import (
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/vec"
)

const (
	// votes is the most keyframes that make up one background.
	votes = 9
	// Overlap is judged at so many points across and down the view.
	across, down = 8, 6
	// unrelated is the number of frames after which a walker is elsewhere.
	unrelated = 25
)

// A candidate is a keyframe that shows part of the view.
type candidate struct {
	*Keyframe
	shows []int // the points that it shows
	// worth is less for another scale, and for a time like that of one already chosen.
	worth, novelty float64
}

// choose picks keyframes that between them show all of the view, at many times.
func (a *Atlas) choose(now int) (chosen []*Keyframe) {
	var candidates []*candidate
	for _, k := range a.keyframes {
		if c := a.consider(k, now); len(c.shows) > across*down/8 {
			candidates = append(candidates, c)
		}
	}
	var shown [across * down]float64
	for len(chosen) < votes && len(candidates) > 0 {
		at, most := 0, 0.0
		for i, c := range candidates {
			var gain float64
			for _, point := range c.shows {
				gain += c.worth * c.novelty / (1 + shown[point])
			}
			if gain > most {
				at, most = i, gain
			}
		}
		best := candidates[at]
		chosen, candidates = append(chosen, best.Keyframe), slices.Delete(candidates, at, at+1)
		for _, point := range best.shows {
			shown[point]++
		}
		for _, c := range candidates {
			c.novelty = min(c.novelty, novelty(c.index-best.index))
		}
	}
	return chosen
}

func novelty(framesApart int) float64 {
	return 0.3 + 0.7*min(math.Abs(float64(framesApart))/unrelated, 1)
}

func (a *Atlas) consider(k *Keyframe, now int) *candidate {
	c, width, height := &candidate{Keyframe: k, novelty: novelty(k.index - now)}, float64(a.width), float64(a.height)
	for point := range across * down {
		// The points reach to the view's edges, which is where new ground comes in.
		u, v := k.pose.Apply(float64(point%across)*width/(across-1), float64(point/across)*height/(down-1))
		if u >= -1 && u <= width+1 && v >= -1 && v <= height+1 {
			c.shows = append(c.shows, point)
		}
	}
	u, v := k.pose.Apply(width/2, height/2)
	rightU, rightV := k.pose.Apply(width/2+1, height/2)
	zoom := math.Log(math.Hypot(rightU-u, rightV-v))
	c.worth = vec.If(k.weights[0] > sighting, 2.0, 1) / (1 + 25*zoom*zoom + float64(k.misses))
	return c
}
