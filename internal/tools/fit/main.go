// Command fit fits a mask network to random scenes from package samples, and
// writes its weights. No real footage is used. Examples come from the engine as
// it runs with the weights that are built in, so each round learns from the
// mistakes of the last. It needs the ffmpeg command.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A round is one run's settings.
type round struct {
	videos     string
	steps      int
	rate, keep float64
	fresh      bool
}

func main() {
	var r round
	flag.StringVar(&r.videos, "videos", "fixed=300,traffic=100", fmt.Sprintf("how many videos, of %d scenes each: fixed, traffic, shore and lights, or else moving and sweep", clipsPerVideo))
	flag.IntVar(&r.steps, "steps", 30000, "the number of steps")
	flag.Float64Var(&r.rate, "rate", 4e-3, "the highest learning rate")
	flag.Float64Var(&r.keep, "keep", 0, "the share of the starting weights to blend back in, which keeps what they knew")
	flag.BoolVar(&r.fresh, "fresh", false, "start from random weights, and not from those built in")
	cache := flag.String("cache", "out/fit", "the folder that keeps videos between rounds; empty it when the scenes change")
	out := flag.String("o", "internal/model/mask", "the folder to write CAMERA.weights to")
	flag.Parse()
	if err := r.fit(context.Background(), *cache, *out); err != nil {
		log.Fatal(err)
	}
}

func (r round) String() string {
	return fmt.Sprintf("-videos %s -steps %d -rate %g -keep %g -fresh=%t", r.videos, r.steps, r.rate, r.keep, r.fresh)
}

func parseVideos(list string) (videos []video, err error) {
	for item := range strings.SplitSeq(list, ",") {
		name, number, _ := strings.Cut(item, "=")
		count, _ := strconv.Atoi(number)
		at := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name })
		if at < 0 || count < 2 || len(videos) > 0 && videos[0].Camera != kinds[at].Camera {
			return nil, fmt.Errorf("%q is not a kind of video for this camera and a number from 2", item)
		}
		for i := range count {
			videos = append(videos, video{kinds[at], i})
		}
	}
	return videos, nil
}

func (r round) fit(ctx context.Context, cache, out string) error {
	videos, err := parseVideos(r.videos)
	if err != nil {
		return err
	}
	c := videos[0].Camera
	net, recipe, err := c.Stored()
	if err = errors.Join(err, os.MkdirAll(cache, 0o755)); err != nil {
		return err
	}
	if r.fresh {
		recipe.Rounds = nil
	}
	random := rand.New(rand.NewPCG(uint64(len(recipe.Rounds)), 1))
	if r.fresh {
		clear(net.Weights)
		net.Randomise(random)
	}
	file, err := os.Create(filepath.Join(cache, c.String()+".examples"))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	set := &exampleSet{file: file, features: len(c.Features())}
	if err := set.gather(ctx, videos, cache, len(recipe.Rounds)); err != nil {
		return err
	}
	log.Printf("%d examples, and %d for validation, in %d MiB", len(set.training), len(set.validation), set.size.Load()>>20)
	start := slices.Clone(net.Weights)
	if err := newFitter(net, set).descend(r.steps, r.rate, random); err != nil {
		return err
	}
	for i, was := range start {
		net.Weights[i] += float32(r.keep) * (was - net.Weights[i])
	}
	var weights bytes.Buffer
	if err := c.WriteWeights(&weights, net, append(recipe.Rounds, r.String())); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, c.String()+".weights"), weights.Bytes(), 0o644)
}
