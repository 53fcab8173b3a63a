package network

import "github.com/bgsplit/bgsplit/internal/picture"

// A tensor is planes with a border of zeros, so that shifting a plane in
// memory shifts its picture, and a convolution is one matrix product.
type tensor struct {
	width, height, stride int
	// planes start at pixel 0, 0; padded also has the border before that.
	planes, padded [][]float32
}

func newTensor(channels, width, height int) *tensor {
	t := &tensor{width: width, height: height, stride: width + 1}
	// Pixel 0, 0 starts a cache line, and planes fall in different cache sets.
	const line = 16
	origin := (t.stride + line) / line * line
	size := (origin+(height+1)*t.stride+line)/(2*line)*(2*line) + 3*line
	all := make([]float32, channels*size)
	for c := range channels {
		t.planes = append(t.planes, all[c*size+origin:(c+1)*size])
		t.padded = append(t.padded, all[c*size+origin-t.stride-1:(c+1)*size])
	}
	return t
}

// length spans the pixels of a plane, and the border between its rows.
func (t *tensor) length() int { return t.height * t.stride }

// shifted lists each plane at every shift within a square of the given side.
func (t *tensor) shifted(side int) (views [][]float32) {
	if side == 1 {
		return t.planes
	}
	for _, plane := range t.padded {
		for tap := range side * side {
			views = append(views, plane[tap/side*t.stride+tap%side:])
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

// setMerged sets t to fine plus a multiple of coarse at twice its size.
func (t *tensor) setMerged(fine, coarse *tensor, scale float32) {
	for c, plane := range t.planes {
		for y := range t.height {
			doubleRow(plane[y*t.stride:], fine.planes[c][y*t.stride:], coarse.planes[c][y/2*coarse.stride:][:coarse.width], scale)
		}
	}
	t.clearBorder()
}

func (t *tensor) addScaled(planes [][]float32, scale float32) {
	for c, plane := range t.planes {
		addScaled(plane[:t.length()], planes[c], scale)
	}
}
