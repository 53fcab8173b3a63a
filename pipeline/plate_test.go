package pipeline

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/metrics"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
	"github.com/bgsplit/bgsplit/samples"
)

// saveScene runs a generated scene, and returns its folder of results.
func saveScene(t *testing.T, scene samples.Scene, save ...Output) string {
	t.Helper()
	renderer, all, dir := samples.NewRenderer(scene), make([]frames.Frame, scene.Frames), t.TempDir()
	for i := range all {
		pix, _ := renderer.Frame(i)
		all[i] = frames.Frame{Number: i + 1, Width: scene.Width, Height: scene.Height, Pix: pix}
	}
	s, err := subtract.New(subtract.Options{})
	must(t, err)
	sinks, err := OpenFolder(dir, sourceOf(all).Info(), save...)
	must(t, err, Prime(t.Context(), s, sourceOf(all)))
	must(t, Pipeline{Source: sourceOf(all), Subtractor: s, Sinks: sinks}.Run(t.Context()))
	return dir
}

func readPNG(t *testing.T, path ...string) image.Image {
	t.Helper()
	file, err := os.Open(filepath.Join(path...))
	must(t, err)
	defer file.Close()
	img, err := png.Decode(file)
	must(t, err)
	return img
}

func frameOf(scene samples.Scene, index int) image.Image {
	pix, _ := samples.NewRenderer(scene).Frame(index)
	return imageOf(&frames.Frame{Width: scene.Width, Height: scene.Height, Pix: pix})
}

func sharpness(img image.Image) (sum float64) {
	green := func(x, y int) float64 { _, g, _, _ := img.At(x, y).RGBA(); return float64(g) }
	for y := 1; y < img.Bounds().Dy()-1; y++ {
		for x := 1; x < img.Bounds().Dx()-1; x++ {
			laplacian := green(x-1, y) + green(x+1, y) + green(x, y-1) + green(x, y+1) - 4*green(x, y)
			sum += laplacian * laplacian
		}
	}
	return sum
}

func TestPlateIsTheEmptySceneAndSharp(t *testing.T) {
	for seed := range uint64(3) {
		crowd, err := samples.Named("crowd")
		must(t, err)
		crowd.Seed, crowd.Frames = seed, 120
		plate := readPNG(t, saveScene(t, crowd, Plate), "plate.png")
		crowd.Objects = nil
		if figures, err := metrics.ScoreBackground(plate, frameOf(crowd, 0)); err != nil || figures.PEPs > 0.01 {
			t.Errorf("scene %d: the crowd's plate has %+v, %v", seed, figures, err)
		}

		shaky, err := samples.Named("jitter")
		must(t, err)
		shaky.Seed, shaky.Frames = seed, 60
		plate = readPNG(t, saveScene(t, shaky, Plate), "plate.png")
		shaky.Objects = nil
		if share := sharpness(plate) / sharpness(frameOf(shaky, 30)); share < 0.8 {
			t.Errorf("scene %d: a shaking camera's plate is %.2f times as sharp as a frame", seed, share)
		}
	}
}

func TestCutoutIsTheFrameWithASoftEdge(t *testing.T) {
	scene := samples.Scene{Width: 160, Height: 120, Frames: 40, Camera: samples.Camera{Noise: 2, Softness: 1},
		Objects: []samples.Object{{Shape: samples.Vehicle, Width: 44, Height: 26, X: 0, Y: 60, DX: 4}}}
	dir, frame := saveScene(t, scene, Masks, Cutout), frameOf(scene, 20)
	cutout, _ := readPNG(t, dir, "cutout", "cut000021.png").(*image.NRGBA)
	mask, _ := readPNG(t, dir, "masks", "bin000021.png").(*image.Gray)
	soft := 0
	for i, mark := range mask.Pix {
		if alpha := cutout.Pix[4*i+3]; alpha >= 128 != (mark > 0) {
			t.Fatalf("pixel %d has alpha %d and mask %d", i, alpha, mark)
		} else if alpha > 0 && alpha < 255 {
			soft++
		}
	}
	if soft < 20 || cutout.RGBA64At(80, 60) != image.NewUniform(frame.At(80, 60)).RGBA64At(0, 0) {
		t.Errorf("%d pixels are soft, and the car's middle is %v", soft, cutout.At(80, 60))
	}
}
