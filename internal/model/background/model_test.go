package background

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/internal/model/picture"
)

// Two lamps vary over a planted scene of rank 2, a fifth of which is hidden.
func TestFitRecoversAPlantedBackgroundUnderObjects(t *testing.T) {
	const width, height = 64, 48
	random := rand.New(rand.NewPCG(1, 2))
	var lamps [2][width * height]float32
	for i := range width * height {
		lamps[0][i], lamps[1][i] = 40+80*random.Float32(), 60*random.Float32()
	}
	shoot := func(first, second float32) (clean, frame *picture.Picture, hidden []uint8) {
		clean, frame, hidden = picture.New(width, height), picture.New(width, height), make([]uint8, width*height)
		from := random.IntN(len(hidden) * 4 / 5)
		picture.Mark(hidden[from:][:len(hidden)/5])
		for i, mark := range hidden {
			clean.Planes[0][i] = first*lamps[0][i] + second*lamps[1][i]
			frame.Planes[0][i] = max(clean.Planes[0][i]+float32(random.NormFloat64()), float32(mark))
		}
		return clean, frame, hidden
	}
	var pictures []*picture.Picture
	var masks [][]uint8
	for range Columns {
		_, frame, hidden := shoot(0.8+0.4*random.Float32(), random.Float32())
		pictures, masks = append(pictures, frame), append(masks, hidden)
	}
	for _, method := range []string{"altproj", "gd", "pcp", "nonconvex"} {
		m, back := Initialise(pictures, Options{Solver: VideoSolver(decompose.Options{Method: method}), DenseFrames: Columns}), picture.New(width, height)
		for range 3 {
			for j, frame := range pictures {
				m.Explain(back, frame)
				m.Observe(j, frame, back, masks[j])
			}
			if err := m.Fit(t.Context(), 0); err != nil {
				t.Fatal(err)
			}
		}
		clean, frame, _ := shoot(0.7, 1.1)
		m.Explain(back, frame)
		var squares float64
		for i := range width * height {
			squares += math.Pow(float64(back.Difference(i, clean, i)), 2)
		}
		if rms := math.Sqrt(squares / (width * height)); rms > 1.5 {
			t.Errorf("%s: an unseen light is out by %.2f levels, at rank %d", method, rms, m.Rank())
		}
	}
}
