// Package frames decodes video files, image folders and streams, and gathers
// their frames into the pixels-by-frames matrix that robust PCA splits.
package frames

import "time"

// A Frame is one decoded picture.
type Frame struct {
	// Number names the frame's outputs: a video's frames count from 1, and a
	// folder's pictures keep the numbers in their file names if those rise.
	Number int
	// Time is when the frame is shown, counted from the start of the input.
	// That is its first frame, unless the start cannot be decoded.
	Time          time.Duration
	Width, Height int
	// Pix holds rows of blue, green and red bytes, without padding.
	Pix []byte
}

// Info describes a source before any frame is read.
type Info struct {
	Width, Height int
	FPS           float64
	// Count estimates the number of frames, for progress alone; 0 is unknown.
	Count int
	// PixelAspect is a pixel's width over its height; 0 means square.
	PixelAspect float64
	// Tracks is the number of video tracks that the input has; 0 for pictures.
	Tracks int
}

// A Source yields frames of one size, in order.
type Source interface {
	Info() Info
	// Read decodes the next frame into dst, reusing dst.Pix if it is large
	// enough. It returns io.EOF after the last frame.
	Read(dst *Frame) error
	// Skip passes over the next frame, more cheaply than Read.
	Skip() error
	Close() error
}
