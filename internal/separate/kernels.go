package separate

import "github.com/bgsplit/bgsplit/internal/vec"

//go:generate go run -C ../vec/gen . $PWD

// ageGo counts how long each pixel has been hidden, and weighs the signs that
// it is a ghost against the signs that it is an object. It marks as due the
// pixels that should become background.
//
//vec:kernel
func ageGo(due, hidden, ghosts []uint8, hiddenFor, suspicion []float32, elapsed, patience, proof float32) (count float64) {
	for i := range due {
		covered := float32(hidden[i])
		seconds := vec.If(covered > 0, hiddenFor[i]+elapsed, 0)
		signs := vec.If(covered > 0, vec.If(float32(ghosts[i]) > 0, suspicion[i]+1, max(suspicion[i]-1, -2)), 0)
		ready := vec.If(seconds > patience || signs >= proof, float32(1), 0)
		due[i] = vec.Byte(255 * ready)
		hiddenFor[i] = seconds * (1 - ready)
		suspicion[i] = signs * (1 - ready)
		count += float64(ready)
	}
	return count
}
