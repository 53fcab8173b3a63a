package align

import (
	"math/rand/v2"
	"testing"

	"github.com/bgsplit/bgsplit/internal/picture"
	"github.com/bgsplit/bgsplit/samples"
)

const width, height = 320, 240

func scenery(seed uint64) *picture.Picture {
	pix, _ := samples.NewRenderer(samples.Scene{Width: width, Height: height, Frames: 1, Seed: seed, Camera: samples.Camera{Softness: 1}}).Frame(0)
	p := picture.New(width, height)
	picture.NewGrid(width, height, 1).Reduce(p, pix)
	return p
}

func TestLocateRecoversAPlantedPose(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(12) {
		back, frame := scenery(seed), picture.New(width, height)
		small := func(size float64) float64 { return size * (2*random.Float64() - 1) }
		planted := Pose{1 + small(0.02), small(0.02), small(30), small(0.02), 1 + small(0.02), small(8), small(2e-5), small(2e-5), 1}
		planted.Inverse().Warp(frame.Planes[:], back.Planes[:], nil, width)
		for i, luma := range frame.Planes[0] {
			frame.Planes[0][i] = 0.85*luma + 8
			if x, y := i%width, i/width; x > 100 && x < 190 && y > 80 && y < 170 {
				frame.Planes[0][i] = float32(random.IntN(256)) // an object in the way
			}
		}
		var pyramid Pyramid
		pyramid.Build(frame)
		found := NewTemplate(back).Locate(pyramid, Rest, false)
		if miss := found.After(planted.Inverse()).Reach(width, height); miss > 1 {
			t.Errorf("scene %d: a corner is out by %.2f pixels", seed, miss)
		}
	}
}

func TestAnotherSceneMovesNothing(t *testing.T) {
	for seed := range uint64(12) {
		var pyramid Pyramid
		pyramid.Build(scenery(seed + 100))
		if found := NewTemplate(scenery(seed)).Locate(pyramid, Rest, false); found != Rest {
			t.Errorf("scene %d is found in another, at %v", seed, found)
		}
	}
}
