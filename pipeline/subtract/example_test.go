package subtract_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
	"github.com/bgsplit/bgsplit/samples"
)

// A car drives into an empty scene.
func Example() {
	scene := samples.NewRenderer(samples.Scene{Width: 160, Height: 120, Frames: 40, Objects: []samples.Object{
		{Shape: samples.Vehicle, Width: 44, Height: 26, X: -80, Y: 60, DX: 4},
	}})
	s, err := subtract.New(subtract.Options{FPS: 25})
	if err != nil {
		log.Fatal(err)
	}
	for i := range scene.Frames {
		pix, _ := scene.Frame(i)
		result, err := s.Apply(context.Background(), &subtract.BGR{Pix: pix, Stride: 3 * 160, Width: 160, Height: 120})
		if err != nil {
			log.Fatal(err)
		}
		if i == 0 || i == 39 {
			fmt.Println("frame", i, "has", len(result.Objects()), "objects; the middle of its mask is", result.Mask().GrayAt(80, 60).Y)
		}
	}
	// Output:
	// frame 0 has 0 objects; the middle of its mask is 0
	// frame 39 has 1 objects; the middle of its mask is 255
}
