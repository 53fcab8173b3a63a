package region

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"

	// The formats that paint programs save.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	// And those that the standard library lacks.
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// mostPixels is as much as the largest frame.
const mostPixels = 8192 * 8192

func readPicture(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf(`it is neither corners such as "10,20 200,150" nor a picture: %w`, errors.Unwrap(err))
	}
	defer file.Close()
	if config, _, err := image.DecodeConfig(file); err == nil && config.Width*config.Height > mostPixels {
		return nil, fmt.Errorf("a picture of %dx%d is too large", config.Width, config.Height)
	}
	picture, _, err := image.Decode(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil || picture.Bounds().Empty() {
		return nil, errors.New("not a PNG, JPEG, BMP, TIFF, GIF or WebP picture, or a damaged one")
	}
	return picture, nil
}

// pictureSpans yields the pixels of a frame that a picture of its shape marks.
func pictureSpans(path string, width, height int, yield func(from, to int)) error {
	picture, err := readPicture(path)
	if err != nil {
		return err
	}
	size := picture.Bounds().Size()
	if skew := float64(size.X*height) / float64(size.Y*width); math.Abs(skew-1) > 0.02 {
		return fmt.Errorf("the picture is %dx%d, which is not the shape of the %dx%d frames", size.X, size.Y, width, height)
	}
	levels := strengths(picture)
	var top uint16
	for _, level := range levels {
		top = max(top, level)
	}
	for y := range height {
		row := levels[(2*y+1)*size.Y/(2*height)*size.X:]
		for x := range width {
			// Half of the brightest suits 0/1 labels, and a JPEG's ripples too.
			if row[(2*x+1)*size.X/(2*width)] > top/2 {
				yield(y*width+x, y*width+x+1)
			}
		}
	}
	return nil
}

// strengths is each pixel's brightest channel over black or, for black paint on
// a transparent sheet, its opacity.
func strengths(picture image.Image) []uint16 {
	bounds := picture.Bounds()
	var bright, solid []uint16
	var lit, transparent bool
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			r, g, b, a := picture.At(x, y).RGBA()
			bright, solid = append(bright, uint16(max(r, g, b))), append(solid, uint16(a))
			lit, transparent = lit || r|g|b != 0, transparent || a == 0
		}
	}
	if transparent && !lit {
		return solid
	}
	return bright
}
