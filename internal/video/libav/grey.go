package libav

// #include <libavcodec/avcodec.h>
// #include <libavformat/avformat.h>
import "C"

import (
	"math"

	"github.com/bgsplit/bgsplit/internal/video/tone"
)

// deepGrey spreads the band that deep grey pictures use over a byte.
type deepGrey struct {
	table *[1 << 16]byte
	// fixed says that the band was found from all over a file. A stream's is
	// found from one picture, and again when the scene has drifted out of it.
	fixed bool
}

// greyCount undoes the scaler's widening of a value to 16 bits.
func (c *converter) greyCount(value uint16) float32 { return float32(value >> (16 - c.source.depth())) }

// sampleGrey appends values from all over the scaled picture.
func (c *converter) sampleGrey(values []float32) []float32 {
	for i := range tone.SamplePlaces(c.width * c.height) {
		values = append(values, c.greyCount(scaledRow[uint16](c, i/c.width, c.width)[i%c.width]))
	}
	return values
}

func (c *converter) findGreyBand(values []float32) {
	levels := tone.FindLevels(values, c.greyCount(math.MaxUint16))
	c.grey.table = new([1 << 16]byte)
	for value := range c.grey.table {
		c.grey.table[value] = levels.Byte(c.greyCount(uint16(value)))
	}
}

func (c *converter) stretchGrey(pix []byte) {
	// A tenth is far more than the stuck pixels, and leaves most of the scene visible.
	if c.grey.table == nil || c.applyGreyTable(pix) > c.width*c.height/10 && !c.grey.fixed {
		c.findGreyBand(c.sampleGrey(nil))
		c.applyGreyTable(pix)
	}
}

// applyGreyTable returns the number of pixels that lie outside the band.
func (c *converter) applyGreyTable(pix []byte) (clipped int) {
	for y := range c.height {
		row := pix[3*y*c.width:]
		for x, value := range scaledRow[uint16](c, y, c.width) {
			level := c.grey.table[value]
			row[3*x], row[3*x+1], row[3*x+2] = level, level, level
			if level == 0 || level == math.MaxUint8 {
				clipped++
			}
		}
	}
	return clipped
}

// surveyGrey finds the band from the current picture and others spread over
// the file, whose length is given in seconds.
func (d *decoder) surveyGrey(seconds float64) deepGrey {
	var values []float32
	start := C.av_rescale_q(C.int64_t(max(d.stamp(d.frame.best_effort_timestamp), 0)), nanoseconds, d.stream.time_base)
	ticks := seconds * float64(d.stream.time_base.den) / float64(d.stream.time_base.num)
	for i, ok := 1, true; ok && i <= tone.SamplePictures && d.scale(d.frame) == nil; i++ {
		values = d.sampleGrey(values)
		at := start + C.int64_t(ticks*float64(i)/(tone.SamplePictures-1))
		if ok = C.av_seek_frame(d.format, d.stream.index, at, C.AVSEEK_FLAG_BACKWARD) >= 0; ok {
			C.avcodec_flush_buffers(d.codec)
			d.drained = false
			_, ok = d.next()
		}
	}
	d.findGreyBand(values)
	// A file with no length or no index has shown only its start.
	d.grey.fixed = seconds > 0 && len(values) > min(d.width*d.height, tone.SampleSize)
	return d.grey
}
