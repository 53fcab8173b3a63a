package pipeline

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/bgsplit/bgsplit/frames"
)

// A lossCounter tells what a live stream has lost since some point: the start
// of the run, or the end of the last dated folder.
type lossCounter struct {
	// The stream's totals at that point, and its time.
	dropped, reconnections int
	since                  time.Time
}

func (c lossCounter) count(in *input, into *StreamSummary) {
	dropped, reconnections := in.recording.Losses()
	into.Dropped, into.Reconnections = dropped-c.dropped, reconnections-c.reconnections
	into.Outages = in.outages.notOverBy(c.since)
}

// after returns the counter for what follows a folder that c has just counted.
func (c lossCounter) after(folder *StreamSummary) lossCounter {
	c.dropped, c.reconnections, c.since = c.dropped+folder.Dropped, c.reconnections+folder.Reconnections, time.Now()
	return c
}

// An outageLog keeps a stream's latest outages.
type outageLog struct {
	warn func(string)
	// react is called, by the goroutine that reads, again and again while an
	// outage lasts. Its error ends the read.
	react func(frames.Outage) error

	mutex  sync.Mutex
	latest []frames.Outage
}

// note is a frames.LiveOptions.OnOutage.
func (l *outageLog) note(o frames.Outage) error {
	l.mutex.Lock()
	l.latest = append(slices.DeleteFunc(l.latest, isOngoing), o)
	l.latest = l.latest[max(len(l.latest)-maxWarnings, 0):]
	l.mutex.Unlock()
	if isOngoing(o) {
		return l.react(o)
	}
	l.warn(fmt.Sprintf("video came after an outage of %v", o.End.Sub(o.Start).Round(time.Second/10)))
	return nil
}

func isOngoing(o frames.Outage) bool { return o.End.IsZero() }

func (l *outageLog) notOverBy(t time.Time) []frames.Outage {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(l.latest), func(o frames.Outage) bool { return !isOngoing(o) && o.End.Before(t) })
}

// A dropWarner warns of dropped frames, at most once a minute.
type dropWarner struct {
	dropped int
	warned  time.Time
}

func (w *dropWarner) note(dropped int, warn func(string)) {
	if dropped > w.dropped && time.Since(w.warned) > time.Minute {
		w.dropped, w.warned = dropped, time.Now()
		warn(fmt.Sprintf("this machine cannot keep up: %d frames dropped so far", dropped))
	}
}
