package frames

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParsePosition(t *testing.T) {
	for text, want := range map[string]Position{
		"0": {}, "1234567": {Frame: 1234567}, "90s": {Time: 90 * time.Second}, "12.5": {Time: 12500 * time.Millisecond},
		"1h30m": {Time: 90 * time.Minute}, "1:30": {Time: 90 * time.Second}, "90:00": {Time: 90 * time.Minute},
		"100:02:03.25": {Time: 100*time.Hour + 123250*time.Millisecond},
	} {
		if got, err := ParsePosition(text); err != nil || got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "-5s", "1:60", "1:60:00", "1:2:3:4", "1,5", "1e3", "ten", "99999999999:00:00", "99999999999999999999"} {
		if got, err := ParsePosition(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func FuzzParsePosition(f *testing.F) {
	for _, text := range []string{"15", "1.5", "2m", "01:02:03.5"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := ParsePosition(text)
		if err != nil {
			return
		}
		if again, err := ParsePosition(p.String()); err != nil || again != p || p.Frame < 0 || p.Time < 0 || p.Frame != 0 && p.Time != 0 {
			t.Errorf("%q gives %#v, then %#v, %v", text, p, again, err)
		}
	})
}

func drain(t *testing.T, source Source) (all []Frame) {
	t.Helper()
	for {
		var frame Frame
		if err := source.Read(&frame); errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		all = append(all, frame)
	}
}

func mustOpen(t *testing.T, options Options, paths ...string) *Recording {
	t.Helper()
	r, err := OpenRecording(t.Context(), paths, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close() })
	return r
}

func TestSpanKeepsNumbersAndTimes(t *testing.T) {
	dir := shell(t, sound+"mkdir pictures; ff -i sound.mp4 pictures/%d.png")
	for _, name := range []string{"sound.mp4", "pictures"} {
		path := filepath.Join(dir, name)
		all := readAll(t, path, 20).frames
		for span, want := range map[Span][]int{
			{Start: Position{Frame: 58}}:                                                       {58, 59, 60},
			{Start: Position{Frame: 7}, End: Position{Frame: 7}}:                               {7},
			{Start: Position{Time: time.Second}, End: Position{Time: 1150 * time.Millisecond}}: {21, 22, 23},
			{Start: Position{Frame: 10}, End: Position{Time: time.Hour}, Step: 25}:             {10, 35, 60},
			{Step: 1000}: {1},
		} {
			r := mustOpen(t, Options{FPS: 20, Span: span}, path)
			got := drain(t, r)
			if info := r.Info(); !slices.Equal(numbers(got), want) || info.Count != len(want) || info.FPS != 20/float64(max(span.Step, 1)) {
				t.Fatalf("%s, %+v: frames %v, %+v", name, span, numbers(got), info)
			}
			for _, frame := range got {
				if !reflect.DeepEqual(frame, all[frame.Number-1]) {
					t.Errorf("%s, %+v: frame %d is another", name, span, frame.Number)
				}
			}
		}
		for span, want := range map[Span]string{
			{Start: Position{Frame: 61}}:                                   "the last frame is 60",
			{Start: Position{Frame: 30}, End: Position{Time: time.Second}}: "no frame lies between",
			{Start: Position{Frame: 30}, End: Position{Frame: 29}}:         "must come after",
		} {
			if _, err := Open(path, Options{FPS: 20, Span: span}); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %+v: got %v", name, span, err)
			}
		}
	}
}

func TestJoinedInputsCarryOnAndResume(t *testing.T) {
	t.Chdir(shell(t, sound+"mkdir pictures; ff -i sound.mp4 -frames:v 5 -start_number 70 pictures/%d.png; ff -i sound.mp4 -s 32x32 small.mp4; : >empty.mp4"))
	paths := []string{"empty.mp4", "sound.mp4", "small.mp4", "pictures", "sound.mp4", "empty.mp4"}
	var damage []Damage
	all := drain(t, mustOpen(t, Options{FPS: 20, OnDamage: func(d Damage) { damage = append(damage, d) }}, paths...))
	if len(all) != 125 || len(damage) != 3 || damage[1] != (Damage{61, 3 * time.Second, "left out small.mp4: it is 32x32, not 96x64"}) {
		t.Fatalf("%d frames, and damage %v", len(all), damage)
	}
	for i, frame := range all {
		if frame.Number != i+1 || frame.Time != time.Duration(i)*time.Second/20 {
			t.Fatalf("frame %d is %d, at %v", i+1, frame.Number, frame.Time)
		}
	}

	options := Options{FPS: 20, Span: Span{Start: Position{Frame: 3}, Step: 20}}
	want, leader := drain(t, mustOpen(t, options, paths...)), mustOpen(t, options, paths...)
	for i := 0; leader.Read(new(Frame)) == nil; i++ {
		resumed := mustOpen(t, options, paths...)
		if err := resumed.Resume(leader.Bookmark()); err != nil {
			t.Fatal(err)
		}
		if got := drain(t, resumed); len(got) != len(want)-i-1 || len(got) > 0 && !reflect.DeepEqual(got, want[i+1:]) {
			t.Errorf("after frame %d come %v", want[i].Number, numbers(got))
		}
	}
	if err := mustOpen(t, options, paths...).Resume(Bookmark{Part: 1, First: 1, Number: 500}); err == nil {
		t.Error("a frame that is not there is found")
	}
}

func TestFingerprintFollowsContentAlone(t *testing.T) {
	of := func(path string) string {
		sum, err := Fingerprint(path)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	folder := func(name, content string) string {
		return folderOf(t, map[string][]byte{"1.png": []byte("first"), name: []byte(content)})
	}
	if a := of(folder("2.png", "second")); a != of(folder("2.png", "second")) || a == of(folder("3.png", "second")) || a == of(folder("2.png", "secund")) {
		t.Error("folders are told apart wrongly")
	}
	path := filepath.Join(t.TempDir(), "large")
	file, err := os.Create(path)
	if err != nil || file.Truncate(5<<30) != nil {
		t.Fatal(err)
	}
	defer file.Close()
	before := of(path)
	if _, err := file.WriteAt([]byte("x"), 63*(5<<30/blocks)); err != nil || of(path) == before {
		t.Errorf("a change near the end of a large file is missed (%v)", err)
	}
}
