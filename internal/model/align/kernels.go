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

// compareEdgesGo scores 1 for an edge that runs as the landmark's does and -1 for
// its reverse, so that chance cancels out. One that is far fainter scores less.
//
//vec:kernel
func compareEdgesGo(outside, right, left, below, above, slopeX, slopeY, edge, scenic []float32) (alike, seen float64) {
	for i := range outside {
		x, y, counts := right[i]-left[i], below[i]-above[i], (1-outside[i])*scenic[i]
		cosine := (x*slopeX[i] + y*slopeY[i]) / vec.Sqrt((x*x+y*y+edge[i]/40+1)*(slopeX[i]*slopeX[i]+slopeY[i]*slopeY[i]))
		alike += float64(counts * cosine * cosine * cosine * cosine * cosine)
		seen += float64(counts)
	}
	return alike, seen
}

//vec:kernel
func mapPointsGo(us, vs, xs, ys []float32, ux, uy, u0, vx, vy, v0, wx, wy, w0 float32) {
	for i := range us {
		x, y := xs[i], ys[i]
		scale := 1 / max(wx*x+wy*y+w0, 0.01)
		us[i] = (ux*x+uy*y+u0)*scale - x
		vs[i] = (vx*x+vy*y+v0)*scale - y
	}
}

//vec:kernel
func displaceGo(toX, toY, xs, ys, us, vs []float32) {
	for i := range toX {
		toX[i] = xs[i] + us[i]
		toY[i] = ys[i] + vs[i]
	}
}

// mismatchGo is bounded, so that an object's outline does not decide for the ground beside it.
//
//vec:kernel
func mismatchGo(costs, earlier, luma, outside []float32) {
	for i := range costs {
		costs[i] = min(vec.Abs(earlier[i]-luma[i]), 25) * (1 - outside[i])
	}
}

//vec:kernel
func preferGo(us, vs, costs, otherUs, otherVs, otherCosts []float32, handicap float32) {
	for i := range us {
		other := otherCosts[i] + handicap
		us[i] = vec.If(other < costs[i], otherUs[i], us[i])
		vs[i] = vec.If(other < costs[i], otherVs[i], vs[i])
		costs[i] = min(other, costs[i])
	}
}

//vec:kernel
func slopeProductsGo(xx, xy, yy, slopeX, slopeY, above, row, below []float32) {
	for i := range xx {
		x, y := (row[i+2]-row[i])/2, (below[i+1]-above[i+1])/2
		slopeX[i] = x
		slopeY[i] = y
		xx[i] = x * x
		xy[i] = x * y
		yy[i] = y * y
	}
}

// inertia holds the flow where a picture has too little texture to say, in squared levels.
const inertia = 2

//vec:kernel
func flowDemandsGo(byX, byY, us, vs, slopeX, slopeY, earlier, luma, outside []float32) {
	for i := range byX {
		demand := slopeX[i]*us[i] + slopeY[i]*vs[i] - (earlier[i]-luma[i])*(1-outside[i])
		byX[i] = slopeX[i]*demand + inertia*us[i]
		byY[i] = slopeY[i]*demand + inertia*vs[i]
	}
}

// solveFlowGo moves by a pixel at most, which is as far as a slope holds.
//
//vec:kernel
func solveFlowGo(us, vs, byX, byY, xx, xy, yy []float32) {
	for i := range us {
		a, d := xx[i]+inertia, yy[i]+inertia
		scale := 1 / max(a*d-xy[i]*xy[i], 1)
		us[i] += min(max((d*byX[i]-xy[i]*byY[i])*scale-us[i], -1), 1)
		vs[i] += min(max((a*byY[i]-xy[i]*byX[i])*scale-vs[i], -1), 1)
	}
}

//vec:kernel
func describeFlowGo(speed, along, gain, us, vs, groundUs, groundVs, costs, groundCosts []float32) {
	for i := range speed {
		u, v := us[i]-groundUs[i], vs[i]-groundVs[i]
		own, camera := vec.Sqrt(u*u+v*v), vec.Sqrt(groundUs[i]*groundUs[i]+groundVs[i]*groundVs[i])
		speed[i] = 2*own/(own+0.6+0.1*camera) - 1
		along[i] = (u*groundUs[i] + v*groundVs[i]) / ((own + 0.2 + camera/2) * (camera + 0.2))
		gain[i] = (groundCosts[i] - costs[i]) / (groundCosts[i] + costs[i] + 2)
	}
}
