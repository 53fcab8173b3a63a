// Package window holds frames as the columns of the pixels-by-frames matrix that
// robust PCA splits. It needs no cgo.
package window

import (
	"math"
	"slices"
)

// A Column is one frame as a column of the window's matrix.
type Column struct {
	// Index is the frame's place in the video, from 0.
	Index int
	// Values holds one plane of pixels for each colour channel.
	Values [3][]uint8
	// Weights says how well each pixel shows the background, from 0, for an
	// unobserved one, to 255.
	Weights []uint8
}

// A Window is a bounded set of frames that slides along a video, held as the
// columns of a pixels-by-frames matrix. Columns lie densely within one span of
// the newest, and ever more sparsely before that: those are its memory.
type Window struct {
	// Columns are in the order of the video.
	Columns                []*Column
	pixels, span, capacity int
}

// memorySpans is the age, in spans, at which a column is the first to go.
const memorySpans = 8

// New holds at most capacity columns, about half of them within span frames.
// With a span of 0 they are simply the latest.
func New(pixels, span, capacity int) *Window {
	return &Window{pixels: pixels, span: span, capacity: capacity}
}

// Add returns the column for a frame, for the caller to fill. A full window
// gives up the column that it will miss least.
func (w *Window) Add(index int) *Column {
	if at := w.Find(index); at < len(w.Columns) && w.Columns[at].Index == index {
		return w.Columns[at]
	}
	var column *Column
	if len(w.Columns) < w.capacity {
		plane := func() []uint8 { return make([]uint8, w.pixels) }
		column = &Column{Values: [3][]uint8{plane(), plane(), plane()}, Weights: plane()}
	} else {
		at := w.leastMissed(index)
		column = w.Columns[at]
		w.Columns = slices.Delete(w.Columns, at, at+1)
	}
	column.Index = index
	w.Columns = slices.Insert(w.Columns, w.Find(index), column)
	return column
}

// Find gives the place in Columns that a frame has, or would have.
func (w *Window) Find(index int) int {
	at, _ := slices.BinarySearchFunc(w.Columns, index, func(c *Column, index int) int { return c.Index - index })
	return at
}

// leastMissed finds the column whose loss leaves the smallest gap for its age.
func (w *Window) leastMissed(now int) int {
	if w.span == 0 || now-w.Columns[0].Index > memorySpans*w.span {
		return 0
	}
	choice, least := 0, math.Inf(1)
	for i := 1; i < len(w.Columns)-1; i++ {
		age := max(math.Abs(float64(now-w.Columns[i].Index))/float64(w.span), 1)
		if gap := float64(w.Columns[i+1].Index-w.Columns[i-1].Index) / (age * age); gap < least {
			choice, least = i, gap
		}
	}
	return choice
}

// Matrix copies the rows of the given pixels, column by column: first all of
// them in one channel, then in the next. Each channel's zero level is
// subtracted from its values.
func (w *Window) Matrix(pixels []int, zero [3]float32) [][]float32 {
	matrix := make([][]float32, len(w.Columns))
	for j, column := range w.Columns {
		matrix[j] = make([]float32, 0, len(column.Values)*len(pixels))
		for channel, plane := range column.Values {
			for _, pixel := range pixels {
				matrix[j] = append(matrix[j], float32(plane[pixel])-zero[channel])
			}
		}
	}
	return matrix
}
