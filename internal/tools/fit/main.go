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
)

// A round is one run's settings.
type round struct {
	camera        string
	videos, steps int
	rate          float64
	fresh         bool
}

func main() {
	var r round
	flag.StringVar(&r.camera, "camera", "fixed", "the network to fit: fixed or moving")
	flag.IntVar(&r.videos, "videos", 400, fmt.Sprintf("the number of videos, of %d scenes each", clipsPerVideo))
	flag.IntVar(&r.steps, "steps", 30000, "the number of steps")
	flag.Float64Var(&r.rate, "rate", 4e-3, "the highest learning rate")
	flag.BoolVar(&r.fresh, "fresh", false, "start from random weights, and not from those built in")
	cache := flag.String("cache", "out/fit", "the folder that keeps videos between rounds; empty it when the scenes change")
	out := flag.String("o", "internal/model/mask", "the folder to write CAMERA.weights to")
	flag.Parse()
	if err := r.fit(context.Background(), *cache, *out); err != nil {
		log.Fatal(err)
	}
}

func (r round) String() string {
	return fmt.Sprintf("-camera %s -videos %d -steps %d -rate %g -fresh=%t", r.camera, r.videos, r.steps, r.rate, r.fresh)
}

func (r round) fit(ctx context.Context, cache, out string) error {
	at := slices.IndexFunc(cameras, func(c camera) bool { return c.String() == r.camera })
	if at < 0 {
		return fmt.Errorf("no camera is named %q", r.camera)
	}
	c := cameras[at]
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
	file, err := os.Create(filepath.Join(cache, r.camera+".examples"))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	set := &exampleSet{file: file, features: len(c.Features())}
	if err := set.gather(ctx, c, cache, r.videos, len(recipe.Rounds)); err != nil {
		return err
	}
	log.Printf("%d examples, and %d for validation, in %d MiB", len(set.training), len(set.validation), set.size.Load()>>20)
	if err := newFitter(net, set).descend(r.steps, r.rate, random); err != nil {
		return err
	}
	var weights bytes.Buffer
	if err := c.WriteWeights(&weights, net, append(recipe.Rounds, r.String())); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, r.camera+".weights"), weights.Bytes(), 0o644)
}
