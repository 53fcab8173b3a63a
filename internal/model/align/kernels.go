package align

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../vec/gen . $PWD

// MostPixels is the largest plane whose places a float32 can count.
const MostPixels = 1 << 24

func within(x, size float32) float32 { return vec.If(x > 0, min(x, size-1.01), 0) }

// placeGo maps points by a homography to the place of a pixel in a plane, and
// the shares of the way to the pixels right of it and below it.
//
//vec:kernel
func placeGo(places, across, down, outside, xs, ys []float32, ux, uy, u0, vx, vy, v0, wx, wy, w0, width, height float32) {
	for i := range places {
		x, y := xs[i], ys[i]
		scale := 1 / (wx*x + wy*y + w0)
		u, v := (ux*x+uy*y+u0)*scale, (vx*x+vy*y+v0)*scale
		outside[i] = vec.If(u > -0.5 && v > -0.5 && u < width-0.5 && v < height-0.5, float32(0), 1)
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
		dst[i] = vec.Blend(vec.Blend(upper[int(at)], upper[int(at+1)], share), vec.Blend(lower[int(at)], lower[int(at+1)], share), down[i])
	}
}

// weighGo turns what a frame shows at the landmarks into residuals, gives them
// robust weights, and counts those found to within about half a pixel.
//
//vec:kernel
func weighGo(residuals, weights, outside, luma, edge []float32, contrast, offset float32) (found, seen float64) {
	for i := range residuals {
		inside, r, tolerance := 1-outside[i], (residuals[i]-offset)/contrast-luma[i], 16+edge[i]
		residuals[i] = r
		weights[i] = inside * tolerance / ((tolerance + r*r) * (tolerance + r*r))
		miss := r * r / (16 + edge[i]/4)
		found += float64(inside / (1 + miss*miss))
		seen += float64(inside)
	}
	return found, seen
}
