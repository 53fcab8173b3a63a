// Package decompose is robust principal component analysis: it splits a matrix
// M into a low-rank part L and a sparse part S of outliers of any size,
//
//	M ≈ L + S
//
// and fills in the entries of M that are unobserved. [Solve] runs any of the
// [Methods] with any of the [Penalties], or a [Solver] or [Penalty] of your own.
// It needs no cgo.
package decompose
