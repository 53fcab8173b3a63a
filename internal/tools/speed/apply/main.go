// Command apply times subtract's calls on frames that are already in memory,
// and prints the seconds. Its peer is peers/apply.py, which also stores the frames.
//
//	apply FRAMES.bgr WIDTH HEIGHT AT_ONCE
package main

import (
	"context"
	"fmt"
	"image"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

func main() {
	var width, height, atOnce int
	_, err := fmt.Sscan(strings.Join(os.Args[2:], " "), &width, &height, &atOnce)
	check(err)
	all, err := os.ReadFile(os.Args[1])
	check(err)
	var frames []image.Image
	for pix := range slices.Chunk(all, 3*width*height) {
		frames = append(frames, &subtract.BGR{Pix: pix, Stride: 3 * width, Width: width, Height: height})
	}
	start := time.Now()
	s, err := subtract.New(subtract.Options{})
	check(err)
	for batch := range slices.Chunk(frames, atOnce) {
		results, err := s.ApplyAll(context.Background(), batch)
		check(err)
		for _, result := range results {
			result.Mask()
		}
	}
	fmt.Println(time.Since(start).Seconds())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
