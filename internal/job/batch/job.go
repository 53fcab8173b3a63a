package batch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bgsplit/bgsplit/internal/store/output"
)

// receiptName is the file that lets a later batch skip a result without starting a process.
const receiptName = ".batch-receipt"

// A Job is the work for one recording. Its paths are absolute, so any machine
// that mounts them can do it.
type Job struct {
	Version int    `json:"version"`
	Dir     Path   `json:"dir"`
	Inputs  []Path `json:"inputs"`
	Flags   []Flag `json:"flags"`
	// Replace is the stamp of a run.json that is to be overwritten. Once an
	// attempt has done so, the next one resumes.
	Replace string `json:"replace,omitempty"`
	// Renew overwrites a result only if it cannot be resumed.
	Renew bool `json:"renew,omitempty"`
}

// A Flag is a flag of bgsplit run. Any value may be a file's name.
type Flag struct {
	Name  string `json:"name"`
	Value Path   `json:"value"`
}

// Validate checks a job that came from another machine.
func (j Job) Validate() error {
	if j.Version != formatVersion {
		return fmt.Errorf("the job has format version %d, and this bgsplit reads %d", j.Version, formatVersion)
	}
	for _, path := range append([]Path{j.Dir}, j.Inputs...) {
		if !filepath.IsAbs(string(path)) || filepath.Clean(string(path)) != string(path) {
			return fmt.Errorf("%q is not a plain absolute path", path)
		}
	}
	return nil
}

// Reachable tells a machine that lacks the batch's storage, where every input
// would seem to be missing.
func (j Job) Reachable() error {
	if _, err := os.Stat(filepath.Join(filepath.Dir(string(j.Dir)), manifestName)); err != nil {
		return fmt.Errorf("it cannot reach the batch's folder: %w", err)
	}
	return nil
}

// Name returns the name of the job's result folder.
func (j Job) Name() string { return filepath.Base(string(j.Dir)) }

func (j Job) file(name string) string { return filepath.Join(string(j.Dir), name) }

// replaces also holds if an attempt died while it was clearing the old result away.
func (j Job) replaces() bool {
	return j.Replace != "" && (j.Replace == stamp(j.file(summaryName)) || !exists(j.file(summaryName)))
}

func (j Job) awaitWriter(ctx context.Context) {
	if unlock, err := output.AwaitLock(ctx, string(j.Dir)); err == nil { // the next run reports any other fault
		unlock()
	}
}

func (j Job) arguments() []string {
	args := []string{"run", "--output=" + string(j.Dir), "--resume"}
	if j.replaces() {
		args[2] = "--overwrite"
	} else if j.Renew {
		args = append(args, "--overwrite")
	}
	if len(j.Inputs) > 1 {
		args = append(args, "--join")
	}
	for _, flag := range j.Flags {
		args = append(args, fmt.Sprintf("--%s=%s", flag.Name, flag.Value))
	}
	args = append(args, "--")
	for _, input := range j.Inputs {
		args = append(args, string(input))
	}
	return args
}

// Done returns the outcome of a job that was finished with the same flags, if
// none of the files has changed since.
func (j Job) Done() (Outcome, bool) {
	receipt, err := os.ReadFile(j.file(receiptName))
	if err != nil || j.replaces() || string(receipt) != j.receipt() {
		return Outcome{}, false
	}
	outcome := j.result()
	outcome.Skipped = true
	return outcome, outcome.Status != Failed
}

func (j Job) receipt() string {
	hash := sha256.New()
	files := slices.Concat(j.Inputs, []Path{Path(j.file(summaryName))})
	for _, flag := range j.Flags {
		fmt.Fprintf(hash, "%q", flag)
		if filepath.IsAbs(string(flag.Value)) {
			files = append(files, flag.Value)
		}
	}
	for _, file := range files {
		fmt.Fprintln(hash, stamp(string(file)))
	}
	return fmt.Sprintf("version %d %x\n", formatVersion, hash.Sum(nil))
}

func (j Job) finish() Outcome {
	_ = output.WriteFile(j.file(receiptName), []byte(j.receipt())) // without it, run itself finds the result complete
	return j.result()
}

// failure tells a fault of the input, whose path heads the message, from the
// rest. A run that crashed or had begun may yet succeed; a refused one will not.
func (j Job) failure(end exit, began bool) Outcome {
	if len(j.Inputs) == 1 && !began {
		if cause, ok := strings.CutPrefix(end.message, output.OneLine(string(j.Inputs[0]))+": "); ok {
			return Outcome{Status: Unreadable, Message: cause}
		}
	}
	return Outcome{Status: Failed, Message: end.message, Transient: end.crashed || began}
}
