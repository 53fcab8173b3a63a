// Package dated finds when pictures and recordings were taken, and puts a
// folder's pictures in that order.
package dated

import (
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// A Sequence is a folder's pictures in the order in which they were taken.
type Sequence struct {
	// Files have rising numbers: those in their names if these rise, and else 1, 2, 3...
	Files []numbered.File
	// Times rise from 0. They are nil if the pictures do not tell them.
	Times []time.Duration
	// Start is the time of day at 0, or zero if that is unknown.
	Start time.Time
}

// A shot is a picture and its time, which is zero while unknown.
type shot struct {
	numbered.File
	at time.Time
}

// wallClock is the zone of a time that names none. It has no summer time, so
// order and intervals are the same on every machine.
var wallClock = time.FixedZone("wall clock", 0)

// Plausible tells a date from that of a clock that was never set, or is garbled.
func Plausible(at time.Time) bool { return at.Year() > 1980 && at.Year() < 2200 }

// List orders the pictures that numbered.Scan finds: by their EXIF times, then
// by the dates in their names, then by their numbers.
func List(dir string) (Sequence, error) {
	files, err := numbered.Scan(dir)
	if err != nil || len(files) == 0 {
		return Sequence{}, err
	}
	shots, told := readNames(files)
	if told == nothing {
		shots = unwrap(files)
	}
	if readEXIF(shots) {
		told = timeOfDay
	}
	if told == nothing {
		return Sequence{Files: filesOf(shots)}, numbered.Distinct(files)
	}
	slices.SortStableFunc(shots, func(a, b shot) int { return a.at.Compare(b.at) })
	return sequence(shots, told)
}

// sequence describes shots that are in order.
func sequence(shots []shot, told knowledge) (s Sequence, err error) {
	s.Files = filesOf(shots)
	rising := true
	for i := 1; i < len(shots); i++ {
		a, b := shots[i-1], shots[i]
		if a.at.Equal(b.at) && a.Number == b.Number && len(numbered.Runs(a.Path)) == len(numbered.Runs(b.Path)) { // two cameras, or two copies
			return Sequence{}, numbered.Distinct(s.Files[i-1 : i+1])
		}
		rising = rising && a.Number < b.Number
	}
	for i := 0; i < len(shots) && !rising; i++ {
		s.Files[i].Number = i + 1
	}
	if told >= intervals {
		s.Times = spread(shots)
	}
	if told == timeOfDay {
		s.Start = shots[0].at
		if s.Start.Location() == wallClock {
			// With one offset throughout, every picture shows the time that it states.
			local := inLocalZone(s.Start)
			s.Start = local.In(time.FixedZone(local.Zone()))
		}
	}
	return s, nil
}

func inLocalZone(at time.Time) time.Time {
	return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), time.Local)
}

func filesOf(shots []shot) []numbered.File {
	files := make([]numbered.File, len(shots))
	for i, s := range shots {
		files[i] = s.File
	}
	return files
}

// spread gives the times from the first. A burst of pictures with one time
// shares the second that follows it.
func spread(shots []shot) (times []time.Duration) {
	for first, next := 0, 0; first < len(shots); first = next {
		at, room := shots[first].at, time.Second
		for next < len(shots) && shots[next].at.Equal(at) {
			next++
		}
		if next < len(shots) {
			room = min(room, shots[next].at.Sub(at))
		}
		for i := range next - first {
			times = append(times, at.Sub(shots[0].at)+room*time.Duration(i)/time.Duration(next-first))
		}
	}
	return times
}

// The frame rates that a video of the results can state.
const minRate, maxRate = 1e-4, 1e4

// Rate returns the usual number of pictures a second, or 0 if there are no times.
func (s Sequence) Rate() float64 {
	var steps []time.Duration
	for i := 1; i < len(s.Times); i++ {
		steps = append(steps, s.Times[i]-s.Times[i-1])
	}
	if steps == nil {
		return 0
	}
	slices.Sort(steps)
	return min(max(1/steps[(len(steps)-1)/2].Seconds(), minRate), maxRate)
}
