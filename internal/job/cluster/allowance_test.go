package cluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bgsplit/bgsplit/internal/job/batch"
)

func TestAllowance(t *testing.T) {
	const playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n../root2/b.mp4\n#EXT-X-ENDLIST\n"
	top := string(batch.Resolve(t.TempDir()))
	at := func(name string) batch.Path { return batch.Path(top + "/" + name) }
	for name, content := range map[string]string{
		"root/a.mp4": "", "root2/b.mp4": "", "root/script.mp4": "ffconcat version 1.0\nfile far.mp4\n", "root/%d.png": "",
		"root/list.m3u8": playlist, "root/tagged.m3u8": "ID3\x03\x00\x00\x00\x00\x00\x01\x00" + playlist,
		"root/near.mp4": "->a.mp4", "root/far.mp4": "->../root2/b.mp4", "root/away": "->../root2", "root/pictures/1.png": "->../far.mp4",
		"root/out/linked/masks": "->../../away", "root/out/dangling/run.json": "->../../../root2/new", "root/out/looped/up": "->.",
		"root/.part-drafted": "->../root2/b.mp4",
	} {
		path := string(at(name))
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if target, isLink := strings.CutPrefix(content, "->"); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	allowance := Allowance{Roots: []batch.Path{at("root")}, Flags: []string{"model", "method"}}
	for _, c := range []struct {
		input, dir string
		flag       batch.Flag
		refusal    string
	}{
		{input: "root/a.mp4", dir: "root/out/new"},
		{input: "root/near.mp4", dir: "root/out/looped", flag: batch.Flag{Name: "model", Value: at("root/m")}},
		{input: "root2/b.mp4", dir: "root/out/new", refusal: "not below"},
		{input: "root/../root2/b.mp4", dir: "root/out/new", refusal: "not a plain"},
		{input: "root/far.mp4", dir: "root/out/new", refusal: "not below"},
		{input: "root/pictures", dir: "root/out/new", refusal: "not below"},
		{input: "root/list.m3u8", dir: "root/out/new", refusal: "playlist"},
		{input: "root/tagged.m3u8", dir: "root/out/new", refusal: "playlist"},
		{input: "root/script.mp4", dir: "root/out/new", refusal: "playlist"},
		{input: "root/%d.png", dir: "root/out/new", refusal: "playlist"},
		{input: "root/a.mp4", dir: "root2/out/new", refusal: "not below"},
		{input: "root/a.mp4", dir: "root/away/new", refusal: "not below"},
		{input: "root/a.mp4", dir: "root/out/linked", refusal: "not below"},
		{input: "root/a.mp4", dir: "root/out/dangling", refusal: "not below"},
		{input: "root/a.mp4", dir: "root/out/new", flag: batch.Flag{Name: "model", Value: at("root2/m")}, refusal: "not below"},
		{input: "root/a.mp4", dir: "root/out/new", flag: batch.Flag{Name: "model", Value: "../away/../m"}, refusal: "not below"},
		{input: "root/a.mp4", dir: "root/out/new", flag: batch.Flag{Name: "model", Value: at("root/drafted")}, refusal: "not below"},
		{input: "root/a.mp4", dir: "root/out/new", flag: batch.Flag{Name: "output", Value: "x"}, refusal: "not a flag"},
	} {
		if c.flag.Name == "" {
			c.flag = batch.Flag{Name: "method", Value: "pcp"}
		}
		err := allowance.check(batch.Job{Version: 1, Dir: at(c.dir), Inputs: []batch.Path{at(c.input)}, Flags: []batch.Flag{c.flag}})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
