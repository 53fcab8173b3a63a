package libav

import (
	"slices"
	"time"
)

// fastestRate is the most frames a second that a header is believed about.
// Cameras that do not know their rate write a clock's, such as 90,000.
const fastestRate = 10_000

func periodOf(fps float64) time.Duration { return time.Duration(float64(time.Second) / fps) }

// statedRate returns the frames a second that the file claims, or 0.
func (d *demuxer) statedRate() float64 {
	rate := d.codec.framerate
	if d.timed && d.stream.avg_frame_rate.num > 0 {
		rate = d.stream.avg_frame_rate
	}
	if rate.num <= 0 || rate.den <= 0 || rate.num/rate.den > fastestRate {
		return 0
	}
	return float64(rate.num) / float64(rate.den)
}

// frameRate returns the frames a second, or 0, given the timestamps of a run of
// packets. The stated rate is the more exact, but may be plain wrong, so their
// spacing checks it.
func frameRate(stated float64, stamps []time.Duration) float64 {
	steps := frameSteps(stamps)
	if len(steps) == 0 {
		return stated
	}
	slices.Sort(steps)
	measured := 1 / steps[len(steps)/2].Seconds()
	if stated > measured/3 && stated < measured*1.25 {
		return stated
	}
	return measured
}

// frameSteps returns the times from one frame to the next. Where only some
// packets have a timestamp, the frames between two of them share the time.
func frameSteps(stamps []time.Duration) (steps []time.Duration) {
	if !slices.Contains(stamps, noStamp) {
		stamps = slices.Sorted(slices.Values(stamps)) // into the order shown
	}
	last := 0
	for i, stamp := range stamps {
		if stamp == noStamp {
			continue
		}
		if stamps[last] != noStamp && stamp > stamps[last] {
			steps = append(steps, (stamp-stamps[last])/time.Duration(i-last))
		}
		last = i
	}
	return steps
}
