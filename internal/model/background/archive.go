package background

import (
	"github.com/bgsplit/bgsplit/frames/window"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// LargestIndex bounds frame numbers, well clear of overflow.
const LargestIndex = 1 << 48

// Archive lists the model's state. To read it, start from New.
func (m *Model) Archive(a *state.Archive) {
	ArchiveWindow(a, m.window, 1, Columns)
	a.Floats(m.Usual, m.Wide, m.Chroma, m.Evidence)
	rank := a.Int("rank", m.Rank(), 1, Columns)
	if m.Rank() == 0 {
		m.setRank(rank)
		m.fitted = make([]float32, rank)
	}
	for _, planes := range m.factors {
		a.Floats(planes...)
	}
	if a.Floats(m.fitted); a.Reading() {
		m.adopt(m.fitted)
	}
	a.Floats(m.light.mix[:]...)
	a.Floats(m.probes.lumaPrecision, m.probes.chromaPrecision)
}

// ArchiveAdditions lists the part of the state that the first version lacked.
func (m *Model) ArchiveAdditions(a *state.Archive) {
	m.stirred = a.Int("count of columns", m.stirred, 0, noiseMemory)
	a.Values(&m.headroom)
	a.Floats(m.Brighter, m.Darker)
}

// ArchiveWindow lists a window that has from fewest to most columns.
func ArchiveWindow(a *state.Archive, w *window.Window, fewest, most int) {
	for j := range a.Int("number of columns", len(w.Columns), fewest, most) {
		index, least := 0, -LargestIndex
		if j < len(w.Columns) {
			index = w.Columns[j].Index
		}
		if j > 0 {
			least = w.Columns[j-1].Index + 1
		}
		column := w.Add(a.Int("frame number", index, least, LargestIndex+j))
		if a.Bytes(column.Values[0], column.Values[1], column.Values[2], column.Weights); a.Failed() {
			return
		}
	}
}

// Renumber counts the window's frames from another one.
func (m *Model) Renumber(first int) { RenumberWindow(m.window, first) }

// RenumberWindow counts a window's frames from another one.
func RenumberWindow(w *window.Window, first int) {
	for _, column := range w.Columns {
		column.Index = max(column.Index-first, -LargestIndex)
	}
}
