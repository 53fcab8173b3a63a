package samples

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math"
)

// record turns light into the bytes that a camera would store.
func (r *Renderer) record(l *layer, frame int, d dice) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, l.width, l.height))
	grey := r.grey(frame)
	worse := math.Exp(r.Camera.Unsteady * d.NormFloat64())
	grain, blotch := float32(r.Camera.Noise*worse), float32(r.Camera.ColourNoise*worse)
	fog := neutral(float32(max(r.shift-80, 0)))
	blotchX, blotchY := d.between(0, 256), d.between(0, 256)
	for row := range l.height {
		start := d.IntN(len(lattice))
		for column, c := range l.pix[row*l.width:][:l.width] {
			c = c.toward(fog, float32(r.Light.Haze))
			switch x, y := float64(column)/4+blotchX, float64(row)/3+blotchY; {
			case grey:
				c = neutral(c.luma())
			case blotch > 0:
				blue, red := 2*blotch*noise(x, y), 1.6*blotch*noise(x+128, y+99)
				c = c.plus(colour{blue, -0.19*blue - 0.51*red, red, 0})
			}
			speck := grain*lattice[(start+column)%len(lattice)] + float32(r.Camera.Flare) + 0.5
			level := func(light float32) uint8 { return uint8(clamp(light+speck, 255)) }
			picture.SetRGBA(column, row, color.RGBA{level(c.red), level(c.green), level(c.blue), 255})
		}
	}
	at := picture.RGBAAt
	if r.Camera.Quality > 0 {
		at = compress(picture, max(100-int(float64(100-r.Camera.Quality)*worse), 20))
	}
	pix := make([]byte, 0, 3*len(l.pix))
	for row := range l.height {
		for column := range l.width {
			c := at(column, row)
			pix = append(pix, c.B, c.G, c.R)
		}
	}
	return pix
}

// compress gives the pixels of a picture after a trip through JPEG.
func compress(picture *image.RGBA, quality int) func(x, y int) color.RGBA {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}); err != nil {
		panic(err) // only a picture over 65,535 pixels wide fails in memory
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		panic(err)
	}
	planes, _ := decoded.(*image.YCbCr)
	return func(x, y int) color.RGBA {
		c := planes.YCbCrAt(x, y)
		red, green, blue := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
		return color.RGBA{red, green, blue, 255}
	}
}
