package sink

import (
	"bytes"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// A canvas is the storage for drawing the frames of one video.
type canvas struct {
	width, height int
	pix, mask     []byte
	tint, outline []byte // a row of each of the overlay's colours
}

func newCanvas(width, height int) *canvas {
	return &canvas{
		width: width, height: height, pix: make([]byte, 3*width*height), mask: make([]byte, width*height),
		tint: bytes.Repeat([]byte{40, 40, 255}, width), outline: bytes.Repeat([]byte{0, 255, 255}, width),
	}
}

func drawBackground(c *canvas, f *Frame) { f.Result.DrawBackground(c.pix) }

func drawForeground(c *canvas, f *Frame) {
	clear(c.pix)
	for start, end := range f.Result.Runs() {
		copy(c.pix[3*start:3*end], f.Image.Pix[3*start:])
	}
}

// drawOverlay paints each run of masked pixels in the outline's colour, and then
// tints its interior: the pixels with the mask above, below and to both sides.
func drawOverlay(c *canvas, f *Frame) {
	const tintShare = 3.0 / 8
	f.Result.DrawMask(c.mask)
	copy(c.pix, f.Image.Pix)
	thickness := 1 + min(c.width, c.height)/500
	rows := thickness * c.width
	for start, end := range f.Result.Runs() {
		copy(c.pix[3*start:3*end], c.outline)
		if start, end = start+thickness, end-thickness; start >= end || start < rows || end+rows > len(c.mask) {
			continue
		}
		for left, right := range picture.Runs(c.mask[start-rows : end-rows]) {
			at := start + left
			for from, to := range picture.Runs(c.mask[at+rows:][:right-left]) {
				picture.Mix(c.pix[3*(at+from):3*(at+to)], f.Image.Pix[3*(at+from):], c.tint, tintShare)
			}
		}
	}
}
