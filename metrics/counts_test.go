package metrics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// runs fills n bytes with runs of the values, each at most longest long.
func runs(r *rand.Rand, n, longest int, values ...byte) (pix []byte) {
	for len(pix) < n {
		pix = append(pix, slices.Repeat([]byte{values[r.IntN(len(values))]}, 1+r.IntN(longest))...)
	}
	return pix[:n]
}

func TestAddAgreesWithTheRulesPixelByPixel(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var got, want Counts
	for n := range 400 {
		mask, truth := runs(r, n, 1+n%70, 0, 0, 1, 255), runs(r, n, 1+n%50, 0, 50, 85, 170, 255)
		got.Add(mask, truth)
		for i, label := range truth {
			switch marked := mask[i] != 0; {
			case label == 85 || label == 170:
			case label == 255 && marked:
				want.TP++
			case label == 255:
				want.FN++
			case !marked:
				want.TN++
			default:
				want.FP++
				want.ShadowErrors += int64(label / 50)
			}
		}
		if got != want {
			t.Fatalf("after %d pixels: got %+v, want %+v", n, got, want)
		}
	}
}

func TestFigures(t *testing.T) {
	const big = 1 << 40
	figures := Counts{TP: 6 * big, FP: 4 * big, FN: 2 * big, TN: 28 * big}.Figures()
	for name, c := range map[string]struct{ got, want Figures }{
		"past 32 bits":    {figures, Figures{0.75, 0.875, 0.125, 0.25, 15, 0.6, 2.0 / 3}},
		"nothing counted": {Counts{}.Figures(), Figures{}},
		"no foreground":   {Counts{TN: 5}.Figures(), Figures{Specificity: 1}},
		"mean":            {Mean([]Figures{figures, {}}), Figures{0.375, 0.4375, 0.0625, 0.125, 7.5, 0.3, 1.0 / 3}},
		"mean of none":    {Mean(nil), Figures{}},
	} {
		if !slices.EqualFunc(c.got.List(), c.want.List(), func(a, b Measure) bool { return math.Abs(a.Value-b.Value) < 1e-12 }) {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	mask, truth := runs(r, 320*240, 400, 0, 255), runs(r, 320*240, 400, 0, 170, 255)
	b.SetBytes(int64(len(mask)))
	var c Counts
	for b.Loop() {
		c.Add(mask, truth)
	}
}
