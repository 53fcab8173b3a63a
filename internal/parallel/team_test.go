package parallel

import (
	"slices"
	"testing"
	"time"
)

func TestTeamDoesEachPieceOnceWithItsOwnScratch(t *testing.T) {
	for _, team := range []*Team{nil, NewTeam(1), NewTeam(2), NewTeam(5)} {
		for n := range 300 {
			counts, busy := make([]int, n), make([]bool, team.Size())
			team.Bands(n, func(worker, from, to int) {
				if busy[worker] {
					t.Errorf("worker %d is in two calls at once", worker)
				}
				busy[worker] = true
				for i := from; i < to; i++ {
					counts[i]++
				}
				busy[worker] = false
			})
			if !slices.Equal(counts, slices.Repeat([]int{1}, n)) {
				t.Fatalf("a team of %d did %d pieces %v times", team.Size(), n, counts)
			}
			if n%50 == 0 { // so that helpers end, and start again
				time.Sleep(2 * linger)
			}
		}
	}
}
