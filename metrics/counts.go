// Package metrics scores foreground masks against labelled truth by the rules
// of CDnet, the change detection benchmark. It needs neither cgo nor OpenCV.
//
// [Counts] tallies masks held in memory. [OpenTruth] and [Truth.Score] do the
// same for folders of pictures. [ScoreBackground] rates a background by the
// measures of SBMnet, the scene background modelling benchmark.
package metrics

import (
	"encoding/binary"
	"math/bits"
)

// CDnet's labels.
const (
	Static  = 0   // background
	Shadow  = 50  // background, in a cast shadow
	Outside = 85  // outside the region of interest; not counted
	Unknown = 170 // too near an outline to tell; not counted
	Moving  = 255 // foreground
)

// Counts tallies pixels by what the mask and the truth say of them. The zero
// value is ready to use.
type Counts struct {
	TP int64 `json:"tp"` // foreground, marked
	FP int64 `json:"fp"` // background, marked
	FN int64 `json:"fn"` // foreground, missed
	TN int64 `json:"tn"` // background, left alone
	// ShadowErrors is the part of FP that lies on Shadow.
	ShadowErrors int64 `json:"shadow_errors"`
}

// Add counts one frame. Any value but 0 in mask is foreground. Of truth, only
// Static, Shadow and Moving are counted. Add panics if the lengths differ.
func (c *Counts) Add(mask, truth []byte) {
	if len(mask) != len(truth) {
		panic("metrics: mask and truth differ in length")
	}
	whole := len(mask) &^ 7
	c.addWords(mask[:whole], truth[:whole])
	var lastMask [8]byte
	lastTruth := [8]byte{Outside, Outside, Outside, Outside, Outside, Outside, Outside, Outside}
	copy(lastMask[:], mask[whole:])
	copy(lastTruth[:], truth[whole:])
	c.addWords(lastMask[:], lastTruth[:])
}

// addWords counts eight pixels at a time.
func (c *Counts) addWords(mask, truth []byte) {
	const each, low = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	zeros := func(word uint64) uint64 { return ^(word&low + low | word | low) } // a bit for each zero byte
	count := func(word uint64) int64 { return int64(bits.OnesCount64(word)) }
	var plain int64
	truth = truth[:len(mask)]
	for i := 0; i < len(mask)-7; i += 8 {
		m, t := binary.LittleEndian.Uint64(mask[i:i+8]), binary.LittleEndian.Uint64(truth[i:i+8])
		if m|t == 0 { // most of a frame
			plain += 8
			continue
		}
		left, moving, shadow := zeros(m), zeros(^t), zeros(t^Shadow*each)
		background := zeros(t) | shadow
		c.TP += count(moving &^ left)
		c.FN += count(moving & left)
		c.FP += count(background &^ left)
		c.TN += count(background & left)
		c.ShadowErrors += count(shadow &^ left)
	}
	c.TN += plain
}

// Merge adds other's counts to c.
func (c *Counts) Merge(other Counts) {
	c.TP += other.TP
	c.FP += other.FP
	c.FN += other.FN
	c.TN += other.TN
	c.ShadowErrors += other.ShadowErrors
}

// Pixels is the number of pixels counted.
func (c Counts) Pixels() int64 { return c.TP + c.FP + c.FN + c.TN }

// Recall is TP / (TP + FN).
func (c Counts) Recall() float64 { return ratio(c.TP, c.TP+c.FN) }

// Precision is TP / (TP + FP).
func (c Counts) Precision() float64 { return ratio(c.TP, c.TP+c.FP) }

// FMeasure is the harmonic mean of precision and recall.
func (c Counts) FMeasure() float64 { return ratio(2*c.TP, 2*c.TP+c.FP+c.FN) }

// Figures are CDnet's seven measures. One whose denominator is 0 is 0, never NaN.
type Figures struct {
	Recall      float64 `json:"recall"`
	Specificity float64 `json:"specificity"` // TN / (TN + FP)
	FPR         float64 `json:"fpr"`         // FP / (TN + FP)
	FNR         float64 `json:"fnr"`         // FN / (TP + FN)
	PWC         float64 `json:"pwc"`         // percentage of wrong pixels
	Precision   float64 `json:"precision"`
	FMeasure    float64 `json:"f_measure"`
}

// Figures derives the seven measures.
func (c Counts) Figures() Figures {
	return Figures{
		Recall:      c.Recall(),
		Specificity: ratio(c.TN, c.TN+c.FP),
		FPR:         ratio(c.FP, c.TN+c.FP),
		FNR:         ratio(c.FN, c.TP+c.FN),
		PWC:         100 * ratio(c.FP+c.FN, c.Pixels()),
		Precision:   c.Precision(),
		FMeasure:    c.FMeasure(),
	}
}

// A Measure is a figure with its usual name.
type Measure struct {
	Name  string
	Value float64
}

// List returns the figures in the order of CDnet's tables.
func (f Figures) List() []Measure {
	return []Measure{
		{"Recall", f.Recall}, {"Specificity", f.Specificity}, {"FPR", f.FPR}, {"FNR", f.FNR},
		{"PWC", f.PWC}, {"Precision", f.Precision}, {"F-measure", f.FMeasure},
	}
}

// Mean averages each measure. CDnet scores a category as the mean of its
// videos, and a data set as the mean of its categories.
func Mean(all []Figures) Figures {
	mean := func(of func(Figures) float64) (sum float64) {
		for _, f := range all {
			sum += of(f)
		}
		return sum / float64(max(len(all), 1))
	}
	return Figures{
		Recall:      mean(func(f Figures) float64 { return f.Recall }),
		Specificity: mean(func(f Figures) float64 { return f.Specificity }),
		FPR:         mean(func(f Figures) float64 { return f.FPR }),
		FNR:         mean(func(f Figures) float64 { return f.FNR }),
		PWC:         mean(func(f Figures) float64 { return f.PWC }),
		Precision:   mean(func(f Figures) float64 { return f.Precision }),
		FMeasure:    mean(func(f Figures) float64 { return f.FMeasure }),
	}
}

func ratio(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
