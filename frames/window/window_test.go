package window

import (
	"slices"
	"testing"
)

func TestWindowIsBoundedAndRemembers(t *testing.T) {
	const span, capacity, step = 200, 32, 8
	w, made := New(4, span, capacity), map[*Column]bool{}
	for now := 0; now < 100*span; now += step {
		made[w.Add(now)] = true
		if now < 10*span {
			continue
		}
		recent := len(w.Columns) - slices.IndexFunc(w.Columns, func(c *Column) bool { return now-c.Index < span })
		oldest := now - w.Columns[0].Index
		if recent < capacity*2/5 || oldest < 2*span || oldest > (memorySpans+1)*span {
			t.Fatalf("at frame %d, %d columns are recent and the oldest is %d frames back", now, recent, oldest)
		}
	}
	if len(made) != capacity {
		t.Errorf("%d columns were allocated", len(made))
	}
}

func TestWindowMatrixIsPixelsByFrames(t *testing.T) {
	w := New(3, 10, 4)
	for _, index := range []int{5, 1, 5} {
		for c, plane := range w.Add(index).Values {
			for pixel := range plane {
				plane[pixel] = uint8(100*c + 10*pixel + index)
			}
		}
	}
	want := [][]float32{{1, 21, 101, 121, 1, 21}, {5, 25, 105, 125, 5, 25}}
	if got := w.Matrix([]int{0, 2}, [3]float32{0, 0, 200}); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
