package subtract

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../../internal/vec/gen . $PWD

// ageGo counts how long each pixel has been hidden, and weighs the signs that
// it is a ghost against the signs that it is an object. It marks as due the
// pixels that should become background.
//
//vec:kernel
func ageGo(due, hidden, ghosts []uint8, hiddenFor, ghostVotes []float32, elapsed, patience, proof float32) (count float64) {
	for i := range due {
		covered := float32(hidden[i])
		seconds := vec.If(covered > 0, hiddenFor[i]+elapsed, 0)
		signs := vec.If(covered > 0, vec.If(float32(ghosts[i]) > 0, ghostVotes[i]+1, max(ghostVotes[i]-1, -2)), 0)
		ready := vec.If(seconds > patience || signs >= proof, float32(1), 0)
		due[i] = vec.Byte(255 * ready)
		hiddenFor[i] = seconds * (1 - ready)
		ghostVotes[i] = signs * (1 - ready)
		count += float64(ready)
	}
	return count
}

// sharpenGo gives a plane the detail that another one has lost.
//
//vec:kernel
func sharpenGo(plane, blurred, sharp []float32, least float32) {
	for i := range plane {
		plane[i] = max(plane[i]+sharp[i]-blurred[i], least)
	}
}

//vec:kernel
func multiplyGo(plane []float32, factor float32) {
	for i := range plane {
		plane[i] *= factor
	}
}
