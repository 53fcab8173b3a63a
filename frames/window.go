package frames

import "github.com/bgsplit/bgsplit/frames/window"

type (
	// A Window is the pixels-by-frames matrix that slides along a video.
	Window = window.Window
	// A Column is one frame in a Window.
	Column = window.Column
)

// NewWindow holds at most capacity columns, about half of them within span frames.
func NewWindow(pixels, span, capacity int) *Window { return window.New(pixels, span, capacity) }
