// Package tone brings pictures of more than 8 bits down to a byte a channel:
// thermal ones by stretching the band that they use, and HDR by tone mapping.
package tone

import (
	"iter"
	"slices"
)

// A band is found from so many pictures, and so many values from each.
const (
	SamplePictures = 8
	SampleSize     = 1 << 14
)

// SamplePlaces yields the places to sample among so many values.
func SamplePlaces(total int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for k := range min(SampleSize, total) {
			// A large prime step meets every row, column and channel alike.
			if !yield(k * 1000003 % total) {
				return
			}
		}
	}
}

// Levels maps deep values to bytes: it closes the gaps, and then applies Gain
// and Offset. One mapping serves a whole recording, or the background would flicker.
type Levels struct {
	Gain, Offset float32
	gaps         []gap
}

// A gap is a wide range of values that few pixels have, such as that between
// a scene and a hot exhaust. It is given no levels.
type gap struct{ from, to float32 }

// HasGaps is false if Gain and Offset are the whole mapping.
func (l Levels) HasGaps() bool { return len(l.gaps) > 0 }

// CloseGaps takes from a value the width of the gaps below it.
func (l Levels) CloseGaps(value float32) float32 {
	closed := value
	for _, g := range l.gaps {
		closed -= min(max(value, g.from), g.to) - g.from
	}
	return closed
}

// Byte maps one value.
func (l Levels) Byte(value float32) byte {
	return byte(min(max(l.CloseGaps(value)*l.Gain+l.Offset+0.5, 0), 255))
}

// FindLevels stretches the band that a sample of values uses, and sorts them.
// Thermal cameras use so little of 16 bits that the top eight are almost flat.
// Top is the format's largest value, or 0 for floating point.
func FindLevels(values []float32, top float32) Levels {
	unstretched := Levels{Gain: 255 / max(top, 255)}
	if len(values) == 0 {
		return unstretched
	}
	slices.Sort(values)
	stuck := len(values) / 1000 // dead pixels sit at the extremes
	values = values[stuck : len(values)-stuck]
	l := Levels{gaps: findGaps(values, top > 0)}
	low, high := l.CloseGaps(values[0]), l.CloseGaps(values[len(values)-1])
	width := (high - low) * 1.25 // room for what the sample missed
	switch {
	case top > 0 && width > (top+1)/4 && !l.HasGaps():
		return unstretched
	case top > 0 || width == 0:
		width = max(width, 255) // more than a level a count would only magnify noise
	}
	l.Gain = 255 / width
	l.Offset = 128 - l.Gain*(low+high)/2
	return l
}

// findGaps splits sorted values into slices of equal number, and returns the
// middle of each slice that is far wider than the scene. Its ends stay, so that
// what is a little warmer or colder than the scene still shows.
func findGaps(sorted []float32, integers bool) (gaps []gap) {
	const parts = 32 // so a gap holds at most 3% of the pixels
	margin := narrowestHalf(sorted)
	if integers {
		margin = max(margin, 64) // a flat scene leaves room for an object all the same
	}
	last := len(sorted) - 1
	for i := range parts {
		if from, to := sorted[i*last/parts]+margin, sorted[(i+1)*last/parts]-margin; margin > 0 && to-from > 2*margin {
			gaps = append(gaps, gap{from, to})
		}
	}
	return gaps
}

// narrowestHalf returns the least width that holds half of the sorted values.
// It measures the scene, whatever the other half is.
func narrowestHalf(sorted []float32) float32 {
	half := len(sorted) / 2
	width := sorted[half] - sorted[0]
	for i, high := range sorted[half:] {
		width = min(width, high-sorted[i])
	}
	return width
}
