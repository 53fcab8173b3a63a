package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"time"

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
