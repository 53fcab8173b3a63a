// Package batch gives each of many recordings a result folder, runs it in a
// child process, and keeps the list of how they fared.
package batch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bgsplit/bgsplit/internal/store/output"
)

const (
	formatVersion = 1

	manifestName = "batch.json"
	indexName    = "index.html"
	summaryName  = "run.json"

	// lockWait is far longer than another batch needs for its update.
	lockWait = 30 * time.Second
	// maxJoinedBytes keeps a job within one of Temporal's payloads.
	maxJoinedBytes = 512 << 10
)

// A Batch is one call's recordings and settings.
type Batch struct {
	Dir    string
	Inputs []Input
	// Flags are handed to bgsplit run.
	Flags []Flag
	// Join makes one recording of all the inputs.
	Join bool
	// Overwrite starts every recording afresh.
	Overwrite bool
	// Resume spares from Overwrite the results of the same input and flags.
	Resume bool
}

// A manifest lists every recording that the folder was ever given, so that
// each keeps its name. It is stored as batch.json.
type manifest struct {
	FormatVersion int      `json:"format_version"`
	Recordings    []*Entry `json:"recordings"`
}

// An Entry is one recording, and how it last fared.
type Entry struct {
	Name   string `json:"name"`
	Inputs []Path `json:"inputs"`
	Joined bool   `json:"joined,omitempty"`
	Outcome
	// Rerun says why a later attempt left the finished result as it was.
	Rerun string `json:"rerun,omitempty"`
}

// An identity is what makes two entries the same recording.
type identity struct {
	first  Path
	joined bool
}

// Plan names the recordings that are new to the folder, and returns a job for
// every recording, done or not.
func (b Batch) Plan() (jobs []Job, err error) {
	firsts, all := b.Inputs, []Path(nil)
	if b.Join {
		firsts = b.Inputs[:1]
		if all, err = joinable(b.Inputs); err != nil {
			return nil, err
		}
	}
	if err := b.claim(); err != nil {
		return nil, err
	}
	dir := string(Resolve(b.Dir))
	err = b.update(func(m *manifest) {
		for _, entry := range m.enter(dir, firsts, b.Join) {
			if b.Join {
				entry.Inputs = all
			}
			job := Job{Version: formatVersion, Dir: Path(filepath.Join(dir, entry.Name)), Inputs: entry.Inputs, Flags: b.Flags}
			if job.Renew = b.Overwrite && b.Resume; b.Overwrite && !b.Resume {
				job.Replace = stamp(job.file(summaryName))
				entry.Outcome, entry.Rerun = Outcome{Status: Waiting}, ""
			}
			jobs = append(jobs, job)
		}
	})
	return jobs, err
}

func joinable(inputs []Input) (paths []Path, err error) {
	size := 0
	for _, input := range inputs {
		paths, size = append(paths, input.path), size+len(input.path)
	}
	if size > maxJoinedBytes {
		return nil, fmt.Errorf("%d files are too many to join: their paths may add up to %d KiB", len(paths), maxJoinedBytes>>10)
	}
	return paths, nil
}

// claim refuses a folder that holds anything but a batch's results.
func (b Batch) claim() error {
	if exists(filepath.Join(b.Dir, manifestName)) {
		return nil
	}
	if exists(filepath.Join(b.Dir, summaryName)) {
		return fmt.Errorf("%s holds the results of one run; choose another folder", b.Dir)
	}
	err := output.Claim(b.Dir, b.Overwrite, []string{indexName})
	if exists(filepath.Join(b.Dir, manifestName)) { // the index is that of a batch that has just begun there
		return nil
	}
	return err
}

// enter returns each input's entry, which it adds if need be.
func (m *manifest) enter(dir string, inputs []Input, joined bool) []*Entry {
	suffix := ""
	if joined {
		suffix = "-joined"
	}
	known := map[identity]*Entry{}
	for _, entry := range m.Recordings {
		known[identity{entry.Inputs[0], entry.Joined}] = entry
	}
	fresh := slices.DeleteFunc(slices.Clone(inputs), func(input Input) bool { return known[identity{input.path, joined}] != nil })
	for i, name := range newNamer(dir, m.Recordings).name(fresh, suffix) {
		entry := &Entry{Name: name, Inputs: []Path{fresh[i].path}, Joined: joined, Outcome: Outcome{Status: Waiting}}
		known[identity{fresh[i].path, joined}] = entry
		m.Recordings = append(m.Recordings, entry)
	}
	entries := make([]*Entry, len(inputs))
	for i, input := range inputs {
		entries[i] = known[identity{input.path, joined}]
	}
	return entries
}

// Record stores the jobs' outcomes.
func (b Batch) Record(jobs []Job, outcomes []Outcome) error {
	byName := map[string]int{}
	for i, job := range jobs {
		byName[job.Name()] = i
	}
	return b.update(func(m *manifest) {
		for _, entry := range m.Recordings {
			if i, ok := byName[entry.Name]; ok && outcomes[i].Status != Waiting {
				entry.record(jobs[i], outcomes[i])
			}
		}
	})
}

// record keeps a finished result that a failed attempt has not touched.
func (e *Entry) record(job Job, outcome Outcome) {
	// Without either sign, a result in the folder is some other run's.
	wasFinished := e.Status.Finished() || exists(job.file(receiptName))
	e.Outcome, e.Rerun = outcome, ""
	if outcome.Status.Finished() || !wasFinished {
		return
	}
	if kept := job.result(); kept.Status.Finished() {
		e.Outcome, e.Rerun = kept, outcome.Message
	}
}

// Index returns the path of the index page.
func (b Batch) Index() string { return filepath.Join(b.Dir, indexName) }

// update changes the manifest and its index page, under a lock because
// several batches may share a folder.
func (b Batch) update(change func(*manifest)) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	unlock, err := output.AwaitLock(ctx, b.Dir)
	if err != nil {
		return err
	}
	defer unlock()
	path := filepath.Join(b.Dir, manifestName)
	m, err := loadManifest(path)
	if err != nil {
		return err
	}
	change(m)
	if err := output.WriteJSON(path, m); err != nil {
		return err
	}
	return output.Write(b.Index(), m.writeIndex)
}

func loadManifest(path string) (*manifest, error) {
	m := &manifest{}
	switch err := readJSON(path, m); {
	case errors.Is(err, fs.ErrNotExist):
		m.FormatVersion = formatVersion
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	case m.FormatVersion != formatVersion:
		return nil, fmt.Errorf("%s has format version %d, and this bgsplit reads %d", path, m.FormatVersion, formatVersion)
	case slices.ContainsFunc(m.Recordings, (*Entry).malformed):
		return nil, fmt.Errorf("%s is damaged: a recording lacks its name or its input", path)
	}
	return m, nil
}

func (e *Entry) malformed() bool {
	return e == nil || len(e.Inputs) == 0 || e.Name != filepath.Base(e.Name) || isHidden(e.Name) || !filepath.IsLocal(e.Name)
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
