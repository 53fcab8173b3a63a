package pipeline

// The overlay's colours, in blue, green, red order.
var (
	tint    = [3]int{40, 40, 255}
	outline = []byte{0, 255, 255}
)

// A canvas is the storage for drawing the frames of one video.
type canvas struct {
	width, height int
	pix, mask     []byte
}

func newCanvas(width, height int) *canvas {
	return &canvas{width, height, make([]byte, 3*width*height), make([]byte, width*height)}
}

func drawBackground(c *canvas, it *item) { it.result.Background(c.pix) }

func drawForeground(c *canvas, it *item) {
	clear(c.pix)
	for start, end := range it.result.Spans {
		copy(c.pix[3*start:3*end], it.frame.Pix[3*start:])
	}
}

func drawOverlay(c *canvas, it *item) {
	it.result.Mask(c.mask)
	copy(c.pix, it.frame.Pix)
	thickness := 1 + min(c.width, c.height)/500
	for start, end := range it.result.Spans {
		for i := start; i < end; i++ {
			pixel := c.pix[3*i:][:3]
			if i-start < thickness || end-i <= thickness || c.unmarked(i-thickness*c.width) || c.unmarked(i+thickness*c.width) {
				copy(pixel, outline)
				continue
			}
			for k, colour := range tint {
				pixel[k] = byte((5*int(pixel[k]) + 3*colour) / 8)
			}
		}
	}
}

func (c *canvas) unmarked(i int) bool { return i < 0 || i >= len(c.mask) || c.mask[i] == 0 }
