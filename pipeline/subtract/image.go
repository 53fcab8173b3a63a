package subtract

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// Timed is a frame and the time at which it was taken, from any fixed moment.
// A frame without one comes 1/FPS after the frame before.
type Timed struct {
	image.Image
	Time time.Duration
}

// BGR is an image in OpenCV's layout: a blue, a green and a red byte for each
// pixel, in rows that start Stride bytes apart.
type BGR struct {
	Pix                   []byte
	Stride, Width, Height int
}

// ColorModel is part of image.Image.
func (*BGR) ColorModel() color.Model { return color.RGBAModel }

// Bounds is part of image.Image.
func (p *BGR) Bounds() image.Rectangle { return image.Rectangle{Max: image.Pt(p.Width, p.Height)} }

// At is part of image.Image.
func (p *BGR) At(x, y int) color.Color {
	if !image.Pt(x, y).In(p.Bounds()) {
		return color.RGBA{}
	}
	pixel := p.Pix[y*p.Stride+3*x:]
	return color.RGBA{pixel[2], pixel[1], pixel[0], 255}
}

// YUV is an image as video decoders give it: 8-bit planes, with chroma at half
// the width and half the height. For other subsamplings use an image.YCbCr.
type YUV struct {
	// U and V are separate planes, as in I420. For NV12, U is the plane that
	// holds both and V is nil.
	Y, U, V                          []byte
	YStride, UVStride, Width, Height int
	// FullRange says that black is 0 and white 255, not 16 and 235.
	FullRange bool
	// BT709 is the colour matrix of HD video; otherwise it is BT.601.
	BT709 bool
}

// ColorModel is part of image.Image.
func (*YUV) ColorModel() color.Model { return color.RGBAModel }

// Bounds is part of image.Image.
func (p *YUV) Bounds() image.Rectangle { return image.Rectangle{Max: image.Pt(p.Width, p.Height)} }

// At is part of image.Image.
func (p *YUV) At(x, y int) color.Color {
	if !image.Pt(x, y).In(p.Bounds()) {
		return color.RGBA{}
	}
	pixel, column := p.planes(), x/2
	if pixel.Interleaved {
		column *= 2
	}
	pixel.Y, pixel.Cb, pixel.Cr = pixel.Y[x:], pixel.Cb[column:], pixel.Cr[column:]
	bgr := pixel.Row(make([]byte, 3), y)
	return color.RGBA{bgr[2], bgr[1], bgr[0], 255}
}

func (p *YUV) planes() picture.YUV {
	planes := picture.YUV{
		Y: p.Y, Cb: p.U, Cr: p.V, YStride: p.YStride, CStride: p.UVStride,
		HalfWidth: true, HalfHeight: true, Limited: !p.FullRange, BT709: p.BT709,
	}
	if p.V == nil && len(p.U) > 0 {
		planes.Cr, planes.Interleaved = p.U[1:], true
	}
	return planes
}

// rasterOf reads an image where it lies if it can, and checks that it has the
// bytes that its size needs.
func rasterOf(img image.Image) (picture.Raster, error) {
	size := img.Bounds().Size()
	switch p := img.(type) {
	case *BGR:
		return picture.BGR{Pix: p.Pix, Stride: p.Stride}, checkPlane("Pix", p.Pix, p.Stride, 3*size.X, size.Y)
	case *image.RGBA:
		return picture.RGBA{Pix: p.Pix, Stride: p.Stride}, checkPlane("Pix", p.Pix, p.Stride, 4*size.X, size.Y)
	case *image.Gray:
		return picture.YUV{Y: p.Pix, YStride: p.Stride}, checkPlane("Pix", p.Pix, p.Stride, size.X, size.Y)
	case *YUV:
		return p.planes(), checkPlanes(p.planes(), size)
	case *image.YCbCr:
		planes := picture.YUV{
			Y: p.Y, Cb: p.Cb, Cr: p.Cr, YStride: p.YStride, CStride: p.CStride,
			HalfWidth:  p.SubsampleRatio == image.YCbCrSubsampleRatio420 || p.SubsampleRatio == image.YCbCrSubsampleRatio422,
			HalfHeight: p.SubsampleRatio == image.YCbCrSubsampleRatio420 || p.SubsampleRatio == image.YCbCrSubsampleRatio440,
		}
		// Other layouts, and a corner in the middle of a chroma sample, are converted.
		if p.SubsampleRatio < image.YCbCrSubsampleRatio411 && p.Rect.Min.X%2 == 0 && p.Rect.Min.Y%2 == 0 {
			return planes, checkPlanes(planes, size)
		}
	}
	converted := image.NewRGBA(img.Bounds())
	draw.Draw(converted, converted.Rect, img, converted.Rect.Min, draw.Src)
	return rasterOf(converted)
}

func checkPlanes(p picture.YUV, size image.Point) error {
	chroma := size
	if p.HalfHeight {
		chroma.Y = (size.Y + 1) / 2
	}
	if p.HalfWidth {
		chroma.X = (size.X + 1) / 2
	}
	if p.Interleaved {
		chroma.X = 2*chroma.X - 1
	}
	return errors.Join(checkPlane("luma", p.Y, p.YStride, size.X, size.Y),
		checkPlane("blue chroma", p.Cb, p.CStride, chroma.X, chroma.Y), checkPlane("red chroma", p.Cr, p.CStride, chroma.X, chroma.Y))
}

func checkPlane(name string, pix []byte, stride, rowBytes, rows int) error {
	if stride < rowBytes {
		return fmt.Errorf("the stride of the frame's %s is %d, and a row has %d bytes", name, stride, rowBytes)
	}
	if len(pix) < rowBytes || (len(pix)-rowBytes)/stride < rows-1 {
		return fmt.Errorf("the frame's %s has %d bytes: too few for %d rows, %d apart", name, len(pix), rows, stride)
	}
	return nil
}

// checkDepth refuses a 16-bit picture that would be nearly flat in 8 bits, as a
// thermal camera's is. Only the caller knows which band of it matters.
func checkDepth(img image.Image) error {
	const samples, narrowest = 1000, 1 << 13
	deep, ok := img.(*image.Gray16)
	if !ok {
		return nil
	}
	size, values := deep.Rect.Size(), make([]int, samples)
	for i := range values {
		at := i * (size.X*size.Y - 1) / samples
		values[i] = int(deep.Gray16At(deep.Rect.Min.X+at%size.X, deep.Rect.Min.Y+at/size.X).Y)
	}
	slices.Sort(values)
	if low, high := values[samples/20], values[samples-samples/20]; high-low < narrowest {
		return fmt.Errorf("the 16-bit frame uses little more than the values %d to %d: stretch the band that matters over 8 bits", low, high)
	}
	return nil
}
