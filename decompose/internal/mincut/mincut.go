// Package mincut picks the best set of pixels on a grid, exactly, by a minimum cut.
package mincut

import "slices"

// Grid holds one picture's problem, and the space to solve it in.
type Grid struct {
	// Gain is what choosing each pixel earns, row by row. Cut overwrites it.
	Gain []int32
	// Chosen is the answer.
	Chosen []bool

	width   int
	offsets [4]int     // to the neighbours; side^1 is the opposite side
	room    [][4]int32 // the flow that each pixel can still pass to each neighbour
	depth   []int32    // the steps from a pixel to one that can absorb flow; 0 if unknown
	open    []int      // the pixels that absorb nothing, and are not yet chosen
	order   []int
}

// NewGrid returns a grid of the given size.
func NewGrid(width, height int) *Grid {
	n := width * height
	return &Grid{
		Gain: make([]int32, n), Chosen: make([]bool, n),
		width: width, offsets: [4]int{-1, 1, -width, width},
		room: make([][4]int32, n), depth: make([]int32, n),
	}
}

// Cut chooses the pixels that maximise the sum of their gains, less edge for
// each pair of neighbours of which only one is chosen.
//
// Positive gain flows toward negative gain, at most edge across each pair. The
// pixels from which no more can get there are the answer. Only those in and
// around the answer are visited more than once.
func (g *Grid) Cut(edge int32) {
	g.reset(edge)
	for moved := true; moved; {
		g.measureDepths()
		g.open = slices.DeleteFunc(g.open, func(i int) bool {
			g.Chosen[i] = g.depth[i] == 0
			return g.Chosen[i]
		})
		moved = false
		for _, i := range slices.Backward(g.order) {
			if g.Gain[i] > 0 {
				g.drain(i)
				moved = true
			}
		}
		for _, i := range g.order {
			g.depth[i] = 0
		}
	}
}

func (g *Grid) reset(edge int32) {
	clear(g.Chosen)
	g.open = g.open[:0]
	for i, gain := range g.Gain {
		g.room[i] = [4]int32{edge, edge, edge, edge}
		if gain >= 0 {
			g.open = append(g.open, i)
		}
	}
	for i := 0; i < len(g.room); i += g.width {
		g.room[i][0], g.room[i+g.width-1][1] = 0, 0
	}
	for i := range g.width {
		g.room[i][2], g.room[len(g.room)-1-i][3] = 0, 0
	}
}

// measureDepths searches breadth first, backward from the pixels that can absorb flow.
func (g *Grid) measureDepths() {
	g.order = g.order[:0]
	for _, i := range g.open {
		for side, offset := range g.offsets {
			if g.room[i][side] > 0 && g.Gain[i+offset] < 0 {
				g.depth[i], g.order = 1, append(g.order, i)
				break
			}
		}
	}
	for next := 0; next < len(g.order); next++ {
		i := g.order[next]
		for side, offset := range g.offsets {
			j := i + offset
			if j >= 0 && j < len(g.Gain) && g.Gain[j] >= 0 && g.depth[j] == 0 && g.room[j][side^1] > 0 {
				g.depth[j], g.order = g.depth[i]+1, append(g.order, j)
			}
		}
	}
}

// drain passes what it can of a pixel's gain one step nearer to being absorbed.
func (g *Grid) drain(i int) {
	for side, offset := range g.offsets {
		j := i + offset
		flow := min(g.Gain[i], g.room[i][side])
		if flow == 0 || g.depth[j] != g.depth[i]-1 || g.Chosen[j] {
			continue
		}
		if g.Gain[j] < 0 && g.Gain[j]+flow >= 0 {
			g.open = append(g.open, j)
		}
		g.Gain[i] -= flow
		g.Gain[j] += flow
		g.room[i][side] -= flow
		g.room[j][side^1] += flow
	}
}
