package pipeline_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/pipeline"
)

func ExampleRun() {
	summary, err := pipeline.Run(context.Background(), "gate.mp4", pipeline.Options{
		Dir:         "results",
		Save:        []pipeline.Output{pipeline.Masks, pipeline.Overlay},
		AbsorbAfter: 5 * time.Minute,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(summary.Frames, "frames;", summary.Damaged, "damaged places")
}

// A sink of your own, between a source and a subtractor with its defaults.
func ExamplePipeline() {
	source, err := frames.Open("testdata/v1/clip.mkv", frames.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer source.Close()
	var size image.Point
	measure := pipeline.SinkFunc(func(f *pipeline.Frame) error {
		size = f.Result.Mask().Rect.Size()
		return nil
	})
	err = pipeline.Pipeline{Source: source, Sinks: []pipeline.Sink{measure}}.Run(context.Background())
	fmt.Println(size, err)
	// Output: (24,16) <nil>
}
