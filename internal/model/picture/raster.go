package picture

// A Raster is a frame's bytes, left where their owner keeps them.
type Raster interface {
	// Row gives a row as blue, green and red bytes, as many as scratch has: the
	// raster's own if it is stored that way, or else scratch, filled in.
	Row(scratch []uint8, y int) []uint8
}

// BGR is rows of blue, green and red bytes that start Stride apart.
type BGR struct {
	Pix    []uint8
	Stride int
}

// Row gives the raster's own bytes.
func (p BGR) Row(scratch []uint8, y int) []uint8 { return p.Pix[y*p.Stride:][:len(scratch)] }

// RGBA is rows of red, green, blue and an ignored byte.
type RGBA BGR

// Row reorders a row into scratch.
func (p RGBA) Row(scratch []uint8, y int) []uint8 {
	for dst, src := scratch, p.Pix[y*p.Stride:]; len(dst) >= 3 && len(src) >= 4; dst, src = dst[3:], src[4:] {
		dst[0], dst[1], dst[2] = src[2], src[1], src[0]
	}
	return scratch
}

// Pack copies a frame into rows of blue, green and red without padding.
func (g *Grid) Pack(frame Raster) []uint8 {
	length := 3 * g.FrameWidth
	pix, scratch := make([]uint8, 0, length*g.FrameHeight), make([]uint8, length)
	for y := range g.FrameHeight {
		pix = append(pix, frame.Row(scratch, y)...)
	}
	return pix
}

// Packed is the raster of rows that Pack made.
func (g *Grid) Packed(pix []uint8) Raster { return BGR{pix, 3 * g.FrameWidth} }
