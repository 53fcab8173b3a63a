package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
	"github.com/bgsplit/bgsplit/samples"
)

// A kind of footage has a camera, a size and a generator.
type kind struct {
	mask.Camera
	name                  string
	firstSeed             uint64
	width, height, frames int
	random                func(seed uint64, width, height, frames int) samples.Scene
}

var kinds = []kind{
	{mask.Fixed, "fixed", 0, 192, 128, 40, samples.Random},
	{mask.Moving, "moving", 1 << 32, 256, 160, 22, samples.RandomMoving},
	{mask.Fixed, "traffic", 2 << 32, 192, 128, 40, samples.RandomTraffic},
	{mask.Moving, "sweep", 3 << 32, 208, 136, 36, samples.RandomSweep},
	{mask.Fixed, "shore", 4 << 32, 192, 128, 40, samples.RandomShore},
	{mask.Fixed, "lights", 5 << 32, 192, 128, 40, samples.RandomLights},
}

// A video is one of a kind, by its number.
type video struct {
	kind
	number int
}

// clipsPerVideo share one run of the encoder, which is slow to start.
const clipsPerVideo = 10

// A clip is a scene as it comes back from H.264, with its truth.
type clip struct {
	samples.Scene
	frames []image.Image
	truths [][]uint8
}

func (v video) scene(i int) samples.Scene {
	return v.random(v.firstSeed+uint64(v.number*clipsPerVideo+i), v.width, v.height, v.frames)
}

// clips reads the video from dir, after making it if it is not there.
func (v video) clips(ctx context.Context, dir string) ([]clip, error) {
	path := filepath.Join(dir, fmt.Sprintf("%s%05d.mp4", v.name, v.number))
	packed, err := os.ReadFile(path + ".truth")
	if errors.Is(err, os.ErrNotExist) {
		packed, err = v.shoot(ctx, path)
	}
	if err != nil {
		return nil, err
	}
	truths, err := zstd.DecodeTo(nil, packed)
	if err != nil {
		return nil, err
	}
	source, err := frames.Open(path, frames.Options{})
	if err != nil {
		return nil, err
	}
	defer source.Close()
	clips := make([]clip, clipsPerVideo)
	for i := range clips {
		clips[i].Scene = v.scene(i)
		for range v.frames {
			var f frames.Frame
			if err := source.Read(&f); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			clips[i].frames = append(clips[i].frames, &subtract.BGR{Pix: f.Pix, Stride: 3 * f.Width, Width: f.Width, Height: f.Height})
			clips[i].truths, truths = append(clips[i].truths, truths[:f.Width*f.Height]), truths[f.Width*f.Height:]
		}
	}
	return clips, nil
}

// shoot writes the video and its truth, and gives the truth.
func (v video) shoot(ctx context.Context, path string) ([]byte, error) {
	random := rand.New(rand.NewPCG(uint64(v.number), 1))
	var pictures []io.Reader
	var truths []byte
	for i := range clipsPerVideo {
		// Some recorders repeat frames to keep up their rate.
		renderer, repeats := samples.NewRenderer(v.scene(i)), random.IntN(15) == 0
		for frame := range v.frames {
			if repeats {
				frame -= frame % 2
			}
			pix, truth := renderer.Frame(frame)
			for at, label := range truth {
				truth[at] = label / samples.Foreground * picture.Marked
			}
			pictures, truths = append(pictures, bytes.NewReader(pix)), append(truths, truth...)
		}
	}
	arguments := fmt.Sprintf("-v error -y -f rawvideo -pix_fmt bgr24 -s %dx%d -i - -c:v libx264 -preset veryfast -threads 1 -pix_fmt yuv420p -crf %d -g %d -sc_threshold 0",
		v.width, v.height, 6+random.IntN(23), v.frames/(1+random.IntN(2)))
	encoder := exec.CommandContext(ctx, "ffmpeg", slices.Concat(strings.Fields(arguments), []string{path})...)
	encoder.Stdin, encoder.Stderr = io.MultiReader(pictures...), os.Stderr
	if err := encoder.Run(); err != nil {
		return nil, err
	}
	packed := zstd.EncodeTo(nil, truths)
	return packed, os.WriteFile(path+".truth", packed, 0o644)
}
