package network

import "github.com/bgsplit/bgsplit/internal/model/picture"

// line is the number of values in a cache line.
const line = 16

// A tensor is planes with a border of zeros, so that shifting a plane in
// memory shifts its picture, and a convolution is one matrix product.
type tensor struct {
	width, height, stride int
	// planes start at pixel 0, 0; padded also has the border before that.
	planes, padded [][]float32
	storage        []float32
}

// reshape reuses the tensor's storage. It clears the border above and below,
// and leaves the pixels and the border between the rows undefined.
func (t *tensor) reshape(channels, width, height int) {
	t.width, t.height, t.stride = width, height, width+1
	// Pixel 0, 0 starts a cache line, and planes fall in different cache sets.
	origin := (t.stride + line) / line * line
	size := (origin+(height+1)*t.stride+line)/(2*line)*(2*line) + 3*line
	if len(t.storage) < channels*size {
		t.storage = make([]float32, channels*size*9/8)
	}
	t.planes, t.padded = t.planes[:0], t.padded[:0]
	for c := range channels {
		plane, padded := t.storage[c*size+origin:(c+1)*size], t.storage[c*size+origin-t.stride-1:(c+1)*size]
		clear(padded[:t.stride+1])
		clear(plane[t.length():][:t.stride+1])
		t.planes, t.padded = append(t.planes, plane), append(t.padded, padded)
	}
}

// length spans the pixels of a plane, and the border between its rows.
func (t *tensor) length() int { return t.height * t.stride }

// appendShifted lists each plane at every shift within a square of the given side.
func (t *tensor) appendShifted(views [][]float32, side int) [][]float32 {
	if side == 1 {
		return append(views, t.planes...)
	}
	for _, plane := range t.padded {
		for row := 0; row < 3*t.stride; row += t.stride {
			views = append(views, plane[row:], plane[row+1:], plane[row+2:])
		}
	}
	return views
}

func (t *tensor) clearBorder() {
	for _, plane := range t.planes {
		for at := t.width; at < t.length(); at += t.stride {
			plane[at] = 0
		}
	}
}

// setHalf sets t to the block averages of fine.
func (t *tensor) setHalf(fine *tensor) {
	for c, plane := range fine.planes {
		for y := range t.height {
			picture.HalveRow(t.planes[c][y*t.stride:][:t.width], plane[2*y*fine.stride:], plane[(2*y+1)*fine.stride:])
		}
	}
}

// setMerged sets t to the first planes of fine, plus a multiple of coarse at
// twice its size.
func (t *tensor) setMerged(fine, coarse *tensor, scale float32) {
	for c, plane := range t.planes {
		for y := 0; y < t.height; y += 2 {
			upper, lower := y*t.stride, (y+1)*t.stride
			doubleRow(plane[upper:], plane[lower:], fine.planes[c][upper:], fine.planes[c][lower:],
				coarse.planes[c][y/2*coarse.stride:][:coarse.width], scale)
		}
		clear(plane[t.length():][:t.stride]) // an odd height's last pair reaches the border
	}
}

// addScaled adds a multiple of other to the first planes of t.
func (t *tensor) addScaled(other *tensor, scale float32) {
	for c, plane := range other.planes {
		addScaled(t.planes[c][:t.length()], plane, scale)
	}
}
