// Package specimen holds kernels that between them use the whole subset, so
// that their generated tests test the compiler.
package specimen

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/vec"
)

//go:generate go run -C ../../gen . $PWD

const (
	third    = 1.0 / 3
	wholeDiv = 7 / 2
	green    = 1
)

//vec:kernel
func shrinkGo[T vec.Float](dst, x, y []T, cut T) (squares, peak float64) {
	for i := range dst {
		r := x[i] - y[i]
		dst[i] = vec.If(vec.Abs(r) > cut, r, 0)
		squares += float64(r * r)
		peak = max(peak, float64(r))
	}
	return squares, peak
}

func blend[F vec.Float](a, b, share F) F { return a + (b-a)*share*F(third) }

func between[F vec.Float](x, low, high F) bool { return x >= low && x <= high }

//vec:kernel
func arithmeticGo[T vec.Float](n int, dst, x, y []T, scale T) {
	const tenth = 0.1
	for i := range n {
		a, b := x[i+2], -y[i]
		a, b = b, a
		a *= tenth
		a -= vec.Floor(b*scale) / wholeDiv
		c := blend(a, b, 0.3) + min(vec.Sqrt(a), b/x[i], math.Pi)
		dst[i+1] += vec.If(between(a, -1, b) || !between(c, 0, 1) && b != 0 || x[i] == y[i], max(a, b), T(1)/3)
	}
}

//vec:kernel
func fillGapsGo(dst, x, spare []float64) (gaps float64) {
	for i := range dst {
		missing := x[i] != x[i]
		dst[i] = vec.If(missing, max(spare[i], dst[i]), x[i])
		gaps += vec.If(missing, 1.0, 0)
	}
	return gaps
}

func channel(bgr []uint8, i, c int) float32 { return float32(bgr[3*i+c]) }

//vec:kernel
func greyGo(grey, bgr, old []uint8, level []float32, gain float32) {
	for i := range grey {
		v, g := float32(0.25), gain
		v += 0.114*float32(bgr[3*i]) + 0.587*float32(bgr[3*i+green]) + 0.299*channel(bgr, i, 2)
		g *= v
		grey[i] = vec.Byte(g - float32(old[i+1]) + vec.Sqrt(level[i]))
		level[i] = v + float32(grey[i])
	}
}

//vec:kernel
func resampleGo(half, double, src []float32) {
	for i := range half {
		half[i] = src[2*i] + 2*src[2*i+1] - src[2*(i+1)]
		double[2*i+1], double[2*i+2] = src[i], half[i]+double[2*i+1]
	}
}

func sample(s []float32, at float32) float32 {
	return blend(s[int(at)], s[int(at+1)], at-vec.Floor(at))
}

//vec:kernel
func warpGo(dst, src, position []float32) {
	for i := range dst {
		dst[i] = sample(src, position[i])
	}
}

// crowdGo has more slices and live values than there are registers.
//
//vec:kernel
func crowdGo[T vec.Float](dst, a, b, c, d, e, f, g, h, j, k, l []T, p, q T) (first, second, third, peak float64) {
	for i := range dst {
		a0, a1 := a[i]*p+1, a[i+1]-q*2.5
		b0, b1 := b[i]*p+2, b[i+1]-q*3.5
		c0, c1 := c[i]*p+3, c[i+1]-q*4.5
		d0, d1 := d[i]*p+4, d[i+1]-q*5.5
		e0, e1 := e[i]*p+5, e[i+1]-q*6.5
		f0, f1 := f[i]*p+6, f[i+1]-q*7.5
		g0, g1 := g[i]*p+7, g[i+1]-q*8.5
		h0, h1 := h[i]*p+8, h[i+1]-q*9.5
		j0, j1 := j[i]*p+9, j[i+1]-q*10.5
		k0, k1 := k[i]*p+10, k[i+1]-q*11.5
		l0, l1 := l[i]*p+11, l[i+1]-q*12.5
		first += float64(a0 * l1)
		second += float64(b0 - k1)
		s := a0*l1 + b0*k1 + c0*j1 + d0*h1 + e0*g1 + f0*f1 + g0*e1 + h0*d1 + j0*c1 + k0*b1 + l0*a1
		s -= min(a0, a1) + min(b0, b1) + min(c0, c1) + min(d0, d1) + min(e0, e1) + min(f0, f1) + min(g0, g1) + min(h0, h1) + min(j0, j1) + min(k0, k1) + min(l0, l1)
		dst[i] = vec.If(a0 < b1, c0, d1) + s
		third += float64(s)
		peak = max(peak, float64(s))
	}
	return first, second, third, peak
}
