package sink

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/store/journal"
	"github.com/bgsplit/bgsplit/internal/store/output"
)

// An output that grows is kept as a journal in this hidden folder, and is made
// from it when its sink closes. A checkpoint then needs only the journal's size.
const journalFolder = ".journals"

// DiscardJournals is for when no checkpoint of dir will be resumed from.
func DiscardJournals(dir string) error { return os.RemoveAll(filepath.Join(dir, journalFolder)) }

// Tidy is a sink that discards the journals, once the sinks before it are finished.
func Tidy(dir string) *Files {
	return &Files{Writers: inOrder(func(*Frame) error { return nil }), finish: func(End) error { return DiscardJournals(dir) }}
}

// journalOf names the journal of a file at the top of a result folder.
func journalOf(path string) string {
	return filepath.Join(filepath.Dir(path), journalFolder, filepath.Base(path)+".log")
}

// restore reads a sink's checkpoint, if there is one.
func restore(saved json.RawMessage, state any) error {
	if saved == nil {
		return nil
	}
	if err := json.Unmarshal(saved, state); err != nil {
		return fmt.Errorf("the checkpoint is damaged: %w", err)
	}
	return nil
}

// A growing output is written in order, to a journal.
type growing struct {
	state   any // a pointer to what a checkpoint keeps besides the journal; may be nil
	write   func(*Frame) error
	settle  func() error    // brings the journal and state up to date; may be nil
	end     func(End)       // follows the last frame; may be nil
	publish func(End) error // makes the files from the closed journal
	*journal.Journal
}

// open restores g's state and journal, and returns its sink.
func (g *growing) open(path string, saved json.RawMessage, needsImage bool) (*Files, error) {
	mark := struct {
		Size  int64
		State any
	}{State: g.state}
	err := restore(saved, &mark)
	if err == nil {
		g.Journal, err = journal.Open(journalOf(path), mark.Size)
	}
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	var failure error // after which nothing is published
	try := func(step func() error) error {
		if failure == nil && step != nil {
			failure = cannotWrite(path, step())
		}
		return failure
	}
	return &Files{
		Writers:    inOrder(func(f *Frame) error { return try(func() error { return g.write(f) }) }),
		NeedsImage: needsImage,
		Checkpoint: func() (json.RawMessage, error) {
			if err := cmp.Or(try(g.settle), try(g.Sync)); err != nil {
				return nil, err
			}
			mark.Size = g.Size()
			return json.Marshal(mark)
		},
		finish: func(end End) error {
			_ = try(g.settle) // a failure is kept
			if g.end != nil {
				g.end(end)
			}
			if err := cmp.Or(failure, cannotWrite(path, g.Close())); err != nil {
				return err
			}
			return g.publish(end)
		},
	}, nil
}

// cannotWrite names the output that err, which may be nil, has spoilt.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return output.Publish(path, err)
}

// appendJSON adds a record where an error cannot be returned. The journal keeps
// it for the next Sync or Close.
func (g *growing) appendJSON(value any) {
	record, _ := json.Marshal(value) // numbers, bytes and times in range
	_ = g.Append(record)
}

func fromJSON[T any](record []byte, value *T) error { return json.Unmarshal(record, value) }

// Times writes each frame's number and time.
func Times(_ Setup, path string, saved json.RawMessage) (*Files, error) {
	g := new(growing)
	g.write = func(f *Frame) error { return g.Append(fmt.Appendf(nil, "%d,%.6f\n", f.Number, f.Time.Seconds())) }
	g.publish = func(End) error {
		return output.Write(path, func(w io.Writer) error {
			fmt.Fprintln(w, "frame,seconds") // the buffer keeps an error
			for row, err := range g.Records() {
				if err != nil {
					return err
				}
				_, _ = w.Write(row)
			}
			return nil
		})
	}
	return g.open(path, saved, false)
}
