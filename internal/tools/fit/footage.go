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

	"github.com/klauspost/compress/s2"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/model/mask"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
	"github.com/bgsplit/bgsplit/samples"
)

// A camera is a kind of footage, which has a network of its own.
type camera struct {
	mask.Camera
	width, height, frames int
	random                func(seed uint64, width, height, frames int) samples.Scene
}

var cameras = []camera{
	{mask.Fixed, 192, 128, 40, samples.Random},
	{mask.Moving, 256, 160, 22, samples.RandomMoving},
}

// clipsPerVideo share one run of the encoder, which is slow to start.
const clipsPerVideo = 10

// A clip is a scene as it comes back from H.264, with its truth.
type clip struct {
	samples.Scene
	frames []image.Image
	truths [][]uint8
}

func (c camera) scene(video, i int) samples.Scene {
	return c.random(uint64(int(c.Camera)<<32+video*clipsPerVideo+i), c.width, c.height, c.frames)
}

// clips gives those of a numbered video, which it makes unless dir has it.
func (c camera) clips(ctx context.Context, dir string, video int) ([]clip, error) {
	path := filepath.Join(dir, fmt.Sprintf("%v%05d.mp4", c.Camera, video))
	packed, err := os.ReadFile(path + ".truth")
	if errors.Is(err, os.ErrNotExist) {
		packed, err = c.shoot(ctx, path, video)
	}
	if err != nil {
		return nil, err
	}
	truths, err := s2.Decode(nil, packed)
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
		clips[i].Scene = c.scene(video, i)
		for range c.frames {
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

// shoot writes a video and its truth, and gives the truth.
func (c camera) shoot(ctx context.Context, path string, video int) ([]byte, error) {
	random := rand.New(rand.NewPCG(uint64(video), 1))
	var pictures []io.Reader
	var truths []byte
	for i := range clipsPerVideo {
		// Some recorders repeat frames to keep up their rate.
		renderer, repeats := samples.NewRenderer(c.scene(video, i)), random.IntN(15) == 0
		for frame := range c.frames {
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
		c.width, c.height, 6+random.IntN(23), c.frames/(1+random.IntN(2)))
	encoder := exec.CommandContext(ctx, "ffmpeg", slices.Concat(strings.Fields(arguments), []string{path})...)
	encoder.Stdin, encoder.Stderr = io.MultiReader(pictures...), os.Stderr
	if err := encoder.Run(); err != nil {
		return nil, err
	}
	packed := s2.Encode(nil, truths)
	return packed, os.WriteFile(path+".truth", packed, 0o644)
}
