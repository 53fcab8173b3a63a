package batch

import (
	"os"
	"slices"
	"testing"
)

func TestRetryOfAnOverwrite(t *testing.T) {
	job := Job{Dir: Path(t.TempDir())}
	summary := job.file(summaryName)
	touch(t, summary)
	job.Replace = stamp(summary)
	expect := func(when, flag string) {
		t.Helper()
		if args := job.arguments(); !slices.Contains(args, flag) {
			t.Errorf("%s: %q lacks %s", when, args, flag)
		}
	}
	expect("with the old result", "--overwrite")
	check(t, os.Remove(summary))
	expect("with half of it removed", "--overwrite")
	check(t, os.WriteFile(summary, []byte("{}"), 0o666))
	expect("with the new one begun", "--resume")
}
