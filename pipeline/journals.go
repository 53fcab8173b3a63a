package pipeline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/journal"
	"github.com/bgsplit/bgsplit/internal/output"
)

// An output that grows is kept as a journal in this hidden folder, and is made
// from it when its sink closes. A checkpoint then needs only the journal's size.
const journalFolder = ".journals"

// discardJournals is for when no checkpoint of dir will be resumed from.
func discardJournals(dir string) error { return os.RemoveAll(filepath.Join(dir, journalFolder)) }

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
	state   any // a pointer to what a checkpoint keeps besides the journal
	write   func(*item) error
	settle  func() error // brings the journal and state up to date; may be nil
	end     func()       // follows the last item; may be nil
	publish func() error // makes the files from the closed journal
	*journal.Journal
}

// open restores g's state and journal, and returns its sink.
func (g *growing) open(path string, saved json.RawMessage) (*sink, error) {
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
	return &sink{
		writers: []func(*item) error{func(it *item) error { return try(func() error { return g.write(it) }) }},
		checkpoint: func() (json.RawMessage, error) {
			if err := cmp.Or(try(g.settle), try(g.Sync)); err != nil {
				return nil, err
			}
			mark.Size = g.Size()
			return json.Marshal(mark)
		},
		close: func() error {
			_ = try(g.settle) // a failure is kept
			if g.end != nil {
				g.end()
			}
			if err := cmp.Or(failure, cannotWrite(path, g.Close())); err != nil {
				return err
			}
			return g.publish()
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

func openTimes(_ *run, path string, saved json.RawMessage) (*sink, error) {
	g := new(growing)
	g.write = func(it *item) error { return g.Append(fmt.Appendf(nil, "%d,%.6f\n", it.number, it.time.Seconds())) }
	g.publish = func() error {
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
	return g.open(path, saved)
}
