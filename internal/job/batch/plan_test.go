package batch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/quick"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func touch(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, nil, 0o666))
	}
}

// plan plans a batch into "out", and returns the names of its results.
func plan(t *testing.T, arguments ...string) (names []string) {
	t.Helper()
	found, err := Find(arguments, "out")
	check(t, err)
	jobs, err := Batch{Dir: "out", Inputs: found.Inputs}.Plan()
	check(t, err)
	for _, job := range jobs {
		names = append(names, job.Name())
	}
	return names
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ about, files, arguments, want string }{
		{"a file", "in/gate.mp4", "in/gate.mp4", "gate"},
		{"numbers in order", "in/p10.MP4 in/p2.avi in/notes.txt in/._p2.avi", "in", "p2 p10"},
		{"a tree", "in/a/x.ts in/a/y.ts in/b/x.ts", "in", "a-x a-y b-x"},
		{"one name in two folders", "a/x.mp4 b/x.mp4 b/y.mp4", "a b", "a-x b-x y"},
		{"one name in two formats", "a/x.mp4 a/x.avi", "a", "x.avi x.mp4"},
		{"one name in like folders", "a/d/x.mp4 b/d/x.mp4", "*/d/*", "a-d-x b-d-x"},
		{"nothing near tells them apart", "a/d/e/x.mp4 b/d/e/x.mp4", "a/d/e b/d/e", "e-x-1 e-x-2"},
		{"case", "a/X.mp4 b/x.mp4", "a b", "a-X b-x"},
		{"the batch's own files", "a/index.html.mp4 a/batch.json.mp4", "a", "a-batch.json a-index.html"},
		{"each input once", "a/x.mp4", "a a/x.mp4 ./a/../a/*.mp4", "x"},
		{"any file by glob", "a/x.bin a/.y.bin", "a/*.bin", "x.bin"},
		{"brackets", "a/[1].mp4 a/1.mp4", "a/[1].mp4", "[1]"},
		{"what is missing", "a/x.mp4", "gone.mp4 a", "gone x"},
		{"pictures", "a/p/1.png a/p/2.png a/q/1.png a/v/1.jpg a/v/2.jpg a/v/x.mp4", "a", "p v-x"},
		{"results are no input", "x.mp4 r/run.json r/overlay.mp4 b/batch.json b/y.mp4 out/z.mp4", ".", "x"},
		{"results among the inputs", "out/x.mp4 out/x.avi out/p/1.png out/p/2.png", "out", "out-p out-x-1 out-x-2"},
		{"odd bytes", "a/caf\xe9.mp4 a/caf\xe8.mp4 a/12:30.mp4", "a", "12_30 a-caf_-1 a-caf_-2"},
		{"only dots", "a/...mp4", "a/...mp4", "recording"},
	} {
		t.Run(c.about, func(t *testing.T) {
			t.Chdir(t.TempDir())
			touch(t, strings.Fields(c.files)...)
			for range 2 {
				if got := strings.Join(plan(t, strings.Fields(c.arguments)...), " "); got != c.want {
					t.Fatalf("got %q, want %q", got, c.want)
				}
			}
		})
	}
}

func TestNamesStayWhenInputsAreAdded(t *testing.T) {
	t.Chdir(t.TempDir())
	touch(t, "b/x.mp4")
	plan(t, "b")
	touch(t, "a/x.mp4")
	check(t, os.Symlink("b", "link"))
	check(t, os.Symlink("..", "b/loop"))
	if got := plan(t, "a/x.mp4", "link"); !slices.Equal(got, []string{"a-x", "x"}) {
		t.Errorf("got %q", got)
	}
}

func TestNamesNeverCollide(t *testing.T) {
	parts := []string{"a", "A", "a-a", "a-1", "a.mp4", "a.", "é", "e\u0301", "\xff", indexName, strings.Repeat("日", 80)}
	check(t, quick.Check(func(rounds [3][][3]uint8) bool {
		var m manifest
		for _, round := range rounds {
			var inputs []Input
			for _, picks := range round {
				label := ""
				for _, pick := range picks {
					label += "/" + parts[int(pick)%len(parts)]
				}
				inputs = append(inputs, Input{Path(fmt.Sprint(len(m.Recordings), label, len(inputs))), label, int(picks[0]%3) + 1, 0})
			}
			m.enter("", inputs, false)
		}
		seen := map[string]bool{indexName: true}
		for _, entry := range m.Recordings {
			if seen[folded(entry.Name)] || entry.malformed() || len(entry.Name) > 255 {
				return false
			}
			seen[folded(entry.Name)] = true
		}
		return true
	}, nil))
}

func TestPathsSurviveJSON(t *testing.T) {
	check(t, quick.Check(func(bytes []byte, text string) bool {
		var got []Path
		want := []Path{Path(bytes), Path(text), Path(`"` + text)}
		data, _ := json.Marshal(want)
		return json.Unmarshal(data, &got) == nil && slices.Equal(got, want)
	}, nil))
}

func TestBadManifestIsRefusedAndKept(t *testing.T) {
	for _, text := range []string{
		``, `{"format_version": 2}`, `{"format_version": 1, "recordings": [null]}`,
		`{"format_version": 1, "recordings": [{"name": "x"}]}`,
		`{"format_version": 1, "recordings": [{"name": "../x", "inputs": ["/x"]}]}`,
	} {
		b := Batch{Dir: t.TempDir()}
		path := filepath.Join(b.Dir, manifestName)
		check(t, os.WriteFile(path, []byte(text), 0o666))
		if _, err := b.Plan(); err == nil {
			t.Errorf("%s is accepted", text)
		}
		if kept, _ := os.ReadFile(path); string(kept) != text {
			t.Errorf("%s became %s", text, kept)
		}
	}
}

func BenchmarkPlan100000(b *testing.B) {
	var inputs []Input
	for i := range 100_000 {
		label := fmt.Sprintf("/archive/camera%d/%d.mp4", i/1000, i%1000)
		inputs = append(inputs, Input{Path(label), label, 1, 0})
	}
	for b.Loop() {
		if _, err := (Batch{Dir: b.TempDir(), Inputs: inputs}).Plan(); err != nil {
			b.Fatal(err)
		}
	}
}
