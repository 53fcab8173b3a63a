package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/bgsplit/bgsplit/internal/output"
)

// folderLayout has the zone's offset, or an hour would come twice in autumn.
const folderLayout = "2006-01-02T150405Z0700"

// roll writes each stretch of a stream into a dated folder, as a run of its own
// that shares the model.
func (r *run) roll(ctx context.Context) error {
	source, clock := &stretch{Source: r.source}, cmp.Or(r.options.Rules.ClockStart, r.began)
	for source.peek() == nil {
		now := clock.Add(source.next.Time)
		_, offset := now.Zone()
		zone := time.Duration(offset) * time.Second // so that days end at midnight
		until := now.Add(zone).Truncate(r.options.RollEvery).Add(r.options.RollEvery - zone)
		source.end = source.next.Time + until.Sub(now)
		if err := r.expire(now); err != nil {
			return err
		}
		name, err := newFolder(r.options.Dir, now)
		if err != nil {
			return err
		}
		r.summary.Stream.Folder, r.summary.Stream.Until = name, until
		if err := r.fillFolder(ctx, source); err != nil {
			return err
		}
	}
	if errors.Is(source.err, io.EOF) {
		return nil
	}
	return source.err
}

// newFolder takes the next second's name if one is in use.
func newFolder(dir string, at time.Time) (name string, err error) {
	for err = fs.ErrExist; errors.Is(err, fs.ErrExist); at = at.Add(time.Second) {
		name = at.Format(folderLayout)
		err = os.Mkdir(filepath.Join(dir, name), 0o777)
	}
	return name, err
}

// inFolder returns a run that has done nothing yet, for a dated folder.
func (r *run) inFolder(name string) *run {
	part, whole := *r, &r.summary
	part.options.Dir, part.started, part.earlier = filepath.Join(r.options.Dir, name), time.Now(), *whole.Stream
	part.summary = Summary{
		FormatVersion: FormatVersion, Input: whole.Input, Settings: whole.Settings, Warnings: []string{}, Stream: new(*whole.Stream),
	}
	if progress := r.options.Progress; progress != nil {
		part.options.Progress = func(done, total int) { progress(whole.Frames+done, total) }
	}
	return &part
}

func (r *run) fillFolder(ctx context.Context, source *stretch) error {
	if err := r.saveSummary(); err != nil {
		return err
	}
	part := r.inFolder(r.summary.Stream.Folder)
	part.source = source
	if r.options.OnFolder != nil {
		r.options.OnFolder(r.summary.Stream.Folder)
	}
	err := part.record(func() error { return r.stopIsEnd(part.process(ctx)) })
	r.summary.add(&part.summary)
	if err = cmp.Or(err, part.tidy()); err != nil || ctx.Err() != nil {
		return cmp.Or(err, context.Cause(ctx))
	}
	return r.saveModel()
}

// datedFolders returns the summaries of the folders in Dir that a stream wrote.
// A link, or a folder that has been renamed or copied, is somebody else's.
func (r *run) datedFolders() (found []*Summary) {
	entries, _ := os.ReadDir(r.options.Dir) // writing there will tell what is wrong
	for _, entry := range entries {
		if _, err := time.Parse(folderLayout, entry.Name()); err != nil || !entry.IsDir() {
			continue
		}
		if s, err := ReadSummary(filepath.Join(r.options.Dir, entry.Name())); err == nil && s.Stream != nil && s.Stream.Folder == entry.Name() {
			found = append(found, s)
		}
	}
	return found
}

// expire removes the results that are older than Keep. Other files stay, and so
// does their folder.
func (r *run) expire(now time.Time) error {
	if r.options.Keep == 0 {
		return nil
	}
	// run.json goes last, since it marks the folder as one to be cleared.
	patterns := append(slices.DeleteFunc(r.options.patterns(), isSummary), summaryName)
	for _, old := range r.datedFolders() {
		if now.Sub(old.Stream.Until) < r.options.Keep {
			continue
		}
		dir := filepath.Join(r.options.Dir, old.Stream.Folder)
		if err := cmp.Or(discardJournals(dir), output.Claim(dir, true, patterns)); err != nil {
			return fmt.Errorf("cannot remove old results: %w", err)
		}
		for _, pattern := range patterns { // and the last is at the top
			_ = syscall.Rmdir(filepath.Join(dir, filepath.Dir(pattern))) // it fails if other files are there
		}
	}
	return nil
}

// salvage writes out the files of the folders that killed runs left, as far as
// their checkpoints go. One that cannot be finished must not stop the watch.
func (r *run) salvage() {
	for _, old := range r.datedFolders() {
		part := r.inFolder(old.Stream.Folder)
		if _, err := os.Stat(part.checkpointPath()); err != nil {
			continue
		}
		if err := part.finishKilled(); err != nil {
			r.warn(fmt.Sprintf("%s is left unfinished: %v", part.options.Dir, err))
		}
	}
}

func (r *run) finishKilled() error {
	var saved checkpoint
	if err := checkpointFormat.Load(r.checkpointPath(), &saved, func(io.Reader) error { return nil }); err != nil {
		return err
	}
	if was := saved.Summary.Input; was.Width != r.summary.Input.Width || was.Height != r.summary.Input.Height {
		return fmt.Errorf("its frames were %dx%d", was.Width, was.Height)
	}
	r.summary, r.saved, r.cutShort = saved.Summary, saved.Sinks, true
	r.options.Save, r.options.OnEvent = saved.Summary.Settings.Save, nil
	sinks, err := r.openSinks()
	if err = cmp.Or(err, finishAll(sinks), output.Flush(r.options.Dir)); err != nil {
		return err
	}
	r.summary.Error = "the run did not live to finish this folder"
	if err := output.WriteJSON(filepath.Join(r.options.Dir, summaryName), r.summary); err != nil {
		return err
	}
	return r.removeCheckpoint()
}
