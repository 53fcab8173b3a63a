// Package sink writes the outputs of a run, with a file here for each kind.
package sink

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/bgsplit/bgsplit/frames"
	"github.com/bgsplit/bgsplit/internal/events"
	"github.com/bgsplit/bgsplit/internal/sink/report"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A Frame is what a sink is given. Package pipeline describes its fields.
type Frame struct {
	Info   frames.Info
	Number int
	Time   time.Duration
	Image  *subtract.BGR
	Result *subtract.Result
	events.Update
}

// An End is what a sink is told after its last frame.
type End struct {
	// Stopped says that the source had more.
	Stopped bool
	events.Update
}

const endOfTime = time.Duration(math.MaxInt64)

// A Setup is what the outputs of one folder have in common.
type Setup struct {
	Dir  string
	Info frames.Info
	// Writers is how many frames' pictures may be written at once.
	Writers int
	// Watched has a byte a pixel, which is 0 outside the region; nil is all of the frame.
	Watched []byte
	// EventFiles, Snapshots and Clips say which of the events' outputs are saved.
	EventFiles, Snapshots, Clips bool
	OnEvent                      func(e events.Event, ended bool)
	OnChange                     func(c events.Change, ended bool)
	// Describe, which may be nil, adds to the report what only the run knows.
	Describe func(*report.Report)
}

// An Opener opens an output. In its path, "#" stands for a number. Saved is
// what the output's Checkpoint returned, or nil.
type Opener func(setup Setup, path string, saved json.RawMessage) (*Files, error)

// Files is the sink of one output.
type Files struct {
	// Writers share the frames between them, so only a lone one sees all in order.
	Writers    []func(*Frame) error
	NeedsImage bool
	// Checkpoint, which may be nil, is called when every frame so far has been
	// written and none later. Given its result, the output opens at that point
	// again, even if it has been finished since, until DiscardJournals is called.
	// A lossy video has an unbroken run's pixels if it is called at the same frames.
	Checkpoint func() (json.RawMessage, error)
	finish     func(End) error // may be nil
}

func inOrder(write func(*Frame) error) []func(*Frame) error { return []func(*Frame) error{write} }

// Write is for a caller with one goroutine.
func (s *Files) Write(f *Frame) error { return s.Writers[0](f) }

// Finish makes the files that need all the frames.
func (s *Files) Finish(end End) error {
	if s.finish == nil {
		return nil
	}
	return s.finish(end)
}

// NumberedPath puts a number in place of the last "#" in pattern.
func NumberedPath(pattern string, number int) string {
	at := strings.LastIndexByte(pattern, '#')
	return fmt.Sprintf("%s%06d%s", pattern[:at], number, pattern[at+1:])
}
