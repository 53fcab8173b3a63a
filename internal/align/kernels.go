package align

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../vec/gen . $PWD

// MostPixels is the largest plane whose places a float32 can count.
const MostPixels = 1 << 24

func blend(a, b, share float32) float32 { return a + (b-a)*share }

func within(x, size float32) float32 { return vec.If(x > 0, min(x, size-1.01), 0) }

// locateGo maps one row's columns to the place of a pixel in a plane, and the
// shares of the way to the pixels right of it and below it.
//
//vec:kernel
func locateGo(places, across, down []float32, outside []uint8, columns []float32, ux, u0, vx, v0, wx, w0, width, height float32) {
	for i := range places {
		x := columns[i]
		scale := 1 / (wx*x + w0)
		u, v := (ux*x+u0)*scale, (vx*x+v0)*scale
		outside[i] = vec.Byte(vec.If(u > -0.5 && v > -0.5 && u < width-0.5 && v < height-0.5, float32(0), 255))
		u, v = within(u, width), within(v, height)
		left, top := vec.Floor(u), vec.Floor(v)
		places[i] = top*width + left
		across[i] = u - left
		down[i] = v - top
	}
}

//vec:kernel
func interpolateGo(dst, upper, lower, places, across, down []float32) {
	for i := range dst {
		at, share := places[i], across[i]
		dst[i] = blend(blend(upper[int(at)], upper[int(at+1)], share), blend(lower[int(at)], lower[int(at+1)], share), down[i])
	}
}

//vec:kernel
func multiplyGo(dst, a, b []float32) {
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}
