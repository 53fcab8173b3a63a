package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The constants of Wang, Simoncelli and Bovik, "Multi-scale structural
// similarity for image quality assessment", 2003.
const (
	ssimWindow, ssimSigma = 11, 1.5
	// These keep the ratios of dark and of flat windows stable.
	luminanceFloor, contrastFloor = (0.01 * 255) * (0.01 * 255), (0.03 * 255) * (0.03 * 255)
)

var scaleWeights = []float64{0.0448, 0.2856, 0.3001, 0.2363, 0.1333}

// multiScaleSSIM multiplies the likeness of contrast and structure at each
// scale, with that of luminance at the last. A picture too small for five
// scales shares their weight among those that it has.
func multiScaleSSIM(a, b plane) float64 {
	product := 1.0
	for scale := 0; ; scale++ {
		likeness, whole := ssim(a, b)
		a, b = a.halved(), b.halved()
		last := scale == len(scaleWeights)-1 || min(a.width, a.height) < ssimWindow
		if last {
			likeness = whole
		}
		product *= math.Pow(max(likeness, 0), scaleWeights[scale])
		if last {
			return math.Pow(product, floats.Sum(scaleWeights)/floats.Sum(scaleWeights[:scale+1]))
		}
	}
}

// ssim is the mean over all whole windows, without the luminance term and with it.
func ssim(a, b plane) (structure, whole float64) {
	meanA, meanB := a.blurred(), b.blurred()
	aa, bb, ab := a.times(a).blurred(), b.times(b).blurred(), a.times(b).blurred()
	for i, x := range meanA.pix {
		y := meanB.pix[i]
		s := (2*(ab.pix[i]-x*y) + contrastFloor) / (aa.pix[i] - x*x + bb.pix[i] - y*y + contrastFloor)
		structure += s
		whole += s * (2*x*y + luminanceFloor) / (x*x + y*y + luminanceFloor)
	}
	n := float64(len(meanA.pix))
	return structure / n, whole / n
}

// A plane is a grey picture.
type plane struct {
	width, height int
	pix           []float64
}

func newPlane(width, height int, value func(x, y int) float64) plane {
	p := plane{width, height, make([]float64, 0, width*height)}
	for y := range height {
		for x := range width {
			p.pix = append(p.pix, value(x, y))
		}
	}
	return p
}

// at repeats the edge beyond the picture.
func (p plane) at(x, y int) float64 {
	return p.pix[min(max(y, 0), p.height-1)*p.width+min(max(x, 0), p.width-1)]
}

func (p plane) times(q plane) plane {
	return plane{p.width, p.height, floats.MulTo(make([]float64, len(p.pix)), p.pix, q.pix)}
}

func (p plane) halved() plane {
	return newPlane((p.width+1)/2, (p.height+1)/2, func(x, y int) float64 {
		return (p.at(2*x, 2*y) + p.at(2*x+1, 2*y) + p.at(2*x, 2*y+1) + p.at(2*x+1, 2*y+1)) / 4
	})
}

// blurred is the Gaussian mean of each whole window.
func (p plane) blurred() plane {
	weights := make([]float64, ssimWindow)
	for i := range weights {
		weights[i] = math.Exp(-math.Pow(float64(i-ssimWindow/2)/ssimSigma, 2) / 2)
	}
	floats.Scale(1/floats.Sum(weights), weights)
	for range 2 { // each turn blurs the rows, and transposes
		p = newPlane(p.height, p.width-ssimWindow+1, func(y, x int) float64 {
			return floats.Dot(weights, p.pix[y*p.width+x:][:ssimWindow])
		})
	}
	return p
}
