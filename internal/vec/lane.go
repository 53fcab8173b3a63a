// Package vec holds the two matrix products that all hot paths are built on,
// the operations from which kernels are written, and the choice of the
// instructions that run both. See docs/kernels.md.
package vec

import "math"

// Abs is the magnitude of x.
func Abs[T Float](x T) T { return T(math.Abs(float64(x))) }

// Sqrt is the square root of x.
func Sqrt[T Float](x T) T { return T(math.Sqrt(float64(x))) }

// Floor rounds x down.
func Floor[T Float](x T) T { return T(math.Floor(float64(x))) }

// Blend goes a share of the way from a to b.
func Blend[T Float](a, b, share T) T { return a + (b-a)*share }

// If is a where the condition holds, and b elsewhere.
func If[T Float](condition bool, a, b T) T {
	if condition {
		return a
	}
	return b
}

// Byte rounds x to the nearest of 0 to 255.
func Byte(x float32) uint8 { return uint8(min(max(x+0.5, 0), 255)) }
