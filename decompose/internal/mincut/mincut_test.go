package mincut

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func earnings(gains []int32, width int, edge int32, chosen func(i int) bool) (sum int32) {
	for i, gain := range gains {
		if chosen(i) {
			sum += gain
		}
		if i%width > 0 && chosen(i) != chosen(i-1) {
			sum -= edge
		}
		if i >= width && chosen(i) != chosen(i-width) {
			sum -= edge
		}
	}
	return sum
}

func TestCutMatchesTryingEverySet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {1, 9}, {9, 1}, {2, 5}, {4, 3}} {
		grid := NewGrid(size[0], size[1])
		for range 150 {
			for i := range grid.Gain {
				grid.Gain[i] = random.Int32N(41) - 20
			}
			gains, edge := slices.Clone(grid.Gain), random.Int32N(12)
			grid.Cut(edge)
			best := int32(math.MinInt32)
			for set := range 1 << len(gains) {
				best = max(best, earnings(gains, size[0], edge, func(i int) bool { return set>>i&1 == 1 }))
			}
			if got := earnings(gains, size[0], edge, func(i int) bool { return grid.Chosen[i] }); got != best {
				t.Fatalf("gains %v, width %d, edge %d: the cut earns %d, the best set %d", gains, size[0], edge, got, best)
			}
		}
	}
}
