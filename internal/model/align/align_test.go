package align

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/vec"
	"github.com/bgsplit/bgsplit/samples"
)

const width, height = 320, 240

func scenery(seed uint64) *picture.Picture {
	pix, _ := samples.NewRenderer(samples.Scene{Width: width, Height: height, Frames: 1, Seed: seed, Camera: samples.Camera{Softness: 1}}).Frame(0)
	p := picture.New(width, height)
	picture.NewGrid(width, height, 1).Reduce(p, picture.BGR{Pix: pix, Stride: 3 * width})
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
		found := new(Search).Locate(NewTemplate(back), frame, Rest, false).Pose
		if miss := found.After(planted.Inverse()).Reach(width, height); miss > 1 {
			t.Errorf("scene %d: a corner is out by %.2f pixels", seed, miss)
		}
	}
}

func TestAnotherSceneMovesNothing(t *testing.T) {
	for seed := range uint64(12) {
		if found := new(Search).Locate(NewTemplate(scenery(seed)), scenery(seed+100), Rest, false).Pose; found != Rest {
			t.Errorf("scene %d is found in another, at %v", seed, found)
		}
	}
}

// Interpolation is exact on a ramp.
func TestWarpOfARampIsThePosesOwnMap(t *testing.T) {
	ramps, warped, outside := picture.New(width, height), picture.New(width, height), make([]uint8, width*height)
	for i := range outside {
		ramps.Planes[0][i], ramps.Planes[1][i] = float32(i%width), float32(i/width)
	}
	for range vec.EachPath() {
		for _, pose := range []Pose{Rest, zoom(1, 7.3, -2.6), zoom(0.6, 9, 9), zoom(1.5, -20, 4), {1.01, 0.03, -9, -0.04, 0.98, 5, 1e-4, -1e-4, 1}} {
			pose.Warp(warped.Planes[:], ramps.Planes[:], outside, width)
			for i, mark := range outside {
				u, v := pose.Apply(float64(i%width), float64(i/width))
				beyond := max(-u, -v, u-(width-1), v-(height-1)) - 0.5
				miss := math.Hypot(float64(warped.Planes[0][i])-min(max(u, 0), width-1), float64(warped.Planes[1][i])-min(max(v, 0), height-1))
				if miss > 0.02 || math.Abs(beyond) > 0.01 && (mark == picture.Marked) != (beyond > 0) {
					t.Fatalf("%v: pixel %d, %d is out by %.3f and marked %d", pose, i%width, i/width, miss, mark)
				}
			}
		}
	}
}
