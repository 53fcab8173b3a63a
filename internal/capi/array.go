package main

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// An array is a C-contiguous NumPy array, which Python keeps alive during the call.
type array struct {
	data  unsafe.Pointer
	dtype string
	shape []int
}

func (a array) size() int {
	size := 1
	for _, side := range a.shape {
		size *= side
	}
	return size
}

func (a array) bytes() []byte { return unsafe.Slice((*byte)(a.data), a.size()) }

func (a array) floats() []float64 { return unsafe.Slice((*float64)(a.data), a.size()) }

// image reads a frame in any of OpenCV's 8-bit layouts: grey, BGR or BGRA.
func (a array) image() (image.Image, error) {
	if len(a.shape) != 2 && len(a.shape) != 3 {
		return nil, fmt.Errorf("the frame has %d dimensions: it must be an array of height x width, or height x width x channels", len(a.shape))
	}
	if a.dtype != "|u1" {
		return nil, fmt.Errorf("the frame's values are of type %s: they must be uint8", a.dtype)
	}
	height, width, channels, pix := a.shape[0], a.shape[1], 1, a.bytes()
	if len(a.shape) == 3 {
		channels = a.shape[2]
	}
	switch channels {
	case 1:
		return &image.Gray{Pix: pix, Stride: width, Rect: image.Rect(0, 0, width, height)}, nil
	case 3:
	case 4:
		bgr := make([]byte, 0, 3*width*height)
		for at := 0; at < len(pix); at += 4 {
			bgr = append(bgr, pix[at], pix[at+1], pix[at+2])
		}
		pix = bgr
	default:
		return nil, fmt.Errorf("the frame has %d channels: it must have 1, 3 or 4, as its last dimension", channels)
	}
	return &subtract.BGR{Pix: pix, Stride: 3 * width, Width: width, Height: height}, nil
}

func imagesOf(frames []array) (images []image.Image, err error) {
	images = make([]image.Image, len(frames))
	for i := 0; i < len(frames) && err == nil; i++ {
		images[i], err = frames[i].image()
	}
	return images, err
}
