package metrics_test

import (
	"context"
	"fmt"
	"log"

	"github.com/bgsplit/bgsplit/metrics"
)

func Example() {
	truth := []byte{255, 255, 255, 0, 0, 50, 170, 85}
	mask := []byte{255, 255, 0, 0, 0, 255, 255, 255}

	var c metrics.Counts
	c.Add(mask, truth) // once for each frame
	fmt.Printf("%+v\nF = %.3f\n", c, c.FMeasure())
	// Output:
	// {TP:2 FP:1 FN:1 TN:2 ShadowErrors:1}
	// F = 0.667
}

func ExampleTruth_Score() {
	truth, err := metrics.OpenTruth("dataset/baseline/highway")
	if err != nil {
		log.Fatal(err)
	}
	score, err := truth.Score(context.Background(), "out/masks", 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("F = %.3f over %d frames\n", score.FMeasure(), len(score.Frames))
}
