// Package subtract finds what moves in a video, one frame at a time:
//
//	s, err := subtract.New(subtract.Options{FPS: 25})
//	result, err := s.Apply(ctx, img)
//	mask := result.Mask()
//
// A low-rank model gives each frame's background, a small network turns the
// difference into a mask, and the masks say what the model may learn from.
//
// A frame is any [image.Image]. A [BGR], a [YUV], an [image.Gray], an
// [image.YCbCr] and an [image.RGBA] are read where they lie, with no copy; no
// frame is kept once a call has returned. [Timed] adds a time to one.
//
// The package needs no cgo. A [Subtractor] serves one goroutine at a time, and
// shares nothing with others.
package subtract
