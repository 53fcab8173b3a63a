// Package align follows a moving camera, by finding the homography that lays
// the low-rank background over each frame.
package align

import "math"

// A Pose is a homography, row by row, from the background's pixel coordinates
// to a frame's.
type Pose [9]float64

// Rest is the pose of a camera that has not moved.
var Rest = Pose{1, 0, 0, 0, 1, 0, 0, 0, 1}

// zoom multiplies coordinates by a scale, and then shifts them.
func zoom(scale, x, y float64) Pose { return Pose{scale, 0, x, 0, scale, y, 0, 0, 1} }

// Shift moves every point alike.
func Shift(x, y float64) Pose { return zoom(1, x, y) }

// Apply maps a point.
func (p *Pose) Apply(x, y float64) (u, v float64) {
	scale := 1 / (p[6]*x + p[7]*y + p[8])
	return (p[0]*x + p[1]*y + p[2]) * scale, (p[3]*x + p[4]*y + p[5]) * scale
}

// After is the pose that applies q and then p.
func (p Pose) After(q Pose) (both Pose) {
	for i := range both {
		for k := range 3 {
			both[i] += p[i/3*3+k] * q[3*k+i%3]
		}
	}
	return both
}

// Inverse maps a frame's coordinates to the background's.
func (p Pose) Inverse() (inverse Pose) {
	at := func(row, column int) float64 { return p[row%3*3+column%3] }
	cofactor := func(r, c int) float64 { return at(r+1, c+1)*at(r+2, c+2) - at(r+1, c+2)*at(r+2, c+1) }
	for i := range inverse {
		inverse[i] = cofactor(i%3, i/3) / cofactor(2, 2)
	}
	return inverse
}

// Times is about the pose that a small movement leads to if it goes on for so many times as long.
func (p Pose) Times(factor float64) Pose {
	scale := p[8]
	for i := range p {
		p[i] = Rest[i] + factor*(p[i]/scale-Rest[i])
	}
	return p
}

// Rigid is the shift, turn and zoom that is nearest to the pose in the middle of a picture.
func (p Pose) Rigid(width, height int) Pose {
	x, y := float64(width)/2, float64(height)/2
	at := func(dx, dy float64) complex128 { return complex(p.Apply(x+dx, y+dy)) }
	// As complex numbers, such a pose is a multiplication and an addition.
	factor := (at(1, 0) - at(-1, 0) + (at(0, 1)-at(0, -1))/1i) / 4
	shift := at(0, 0) - factor*complex(x, y)
	return Pose{real(factor), -imag(factor), real(shift), imag(factor), real(factor), imag(shift), 0, 0, 1}
}

// Reach is the furthest that the pose moves a corner of a picture.
func (p Pose) Reach(width, height int) (reach float64) {
	for corner := range 4 {
		x, y := float64(corner%2*width), float64(corner/2*height)
		u, v := p.Apply(x, y)
		reach = max(reach, math.Hypot(u-x, v-y))
	}
	return reach
}

// Enlarged is the same pose between pictures that are so many times as large.
func (p Pose) Enlarged(factor int) Pose {
	shift := float64(factor-1) / 2 // from a square's corner pixel to its centre
	toLarge := zoom(float64(factor), shift, shift)
	return toLarge.After(p).After(toLarge.Inverse())
}
