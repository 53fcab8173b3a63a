package main

//go:generate go run -C ../../vec/gen . $PWD

// crossEntropySlopeGo gives the loss's derivative by each score: the
// probability less the truth.
//
//vec:kernel
func crossEntropySlopeGo(slope, scores []float32, truth []uint8, weight float32) {
	for i := range slope {
		// The odds against are exp(-score), here a 32nd power of its series.
		x := min(max(scores[i], -16), 16) * (-1.0 / 32)
		odds := 1 + x*(1+x*(0.5+x*(1.0/6)))
		odds *= odds
		odds *= odds
		odds *= odds
		odds *= odds
		odds *= odds
		slope[i] = weight * (1/(1+odds) - float32(truth[i])*(1.0/255))
	}
}
