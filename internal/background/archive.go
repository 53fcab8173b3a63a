package background

import (
	"github.com/bgsplit/bgsplit/internal/archive"
)

// LargestIndex bounds frame numbers, well clear of overflow.
const LargestIndex = 1 << 48

// Archive lists the model's state. To read it, start from New.
func (m *Model) Archive(a *archive.Archive) {
	for j := range a.Int("number of columns", len(m.window.Columns), 1, Columns) {
		index, least := 0, -LargestIndex
		if j < len(m.window.Columns) {
			index = m.window.Columns[j].Index
		}
		if j > 0 {
			least = m.window.Columns[j-1].Index + 1
		}
		column := m.window.Add(a.Int("frame number", index, least, LargestIndex+j))
		a.Bytes(column.Values[0], column.Values[1], column.Values[2], column.Weights)
	}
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

// Renumber counts the window's frames from another one.
func (m *Model) Renumber(first int) {
	for _, column := range m.window.Columns {
		column.Index = max(column.Index-first, -LargestIndex)
	}
}
