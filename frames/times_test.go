package frames

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// asFileAndPipe runs a check on both readings of a file.
func asFileAndPipe(t *testing.T, path string, check func(t *testing.T, r reading)) {
	t.Helper()
	t.Run("file", func(t *testing.T) { check(t, readAll(t, path, 10)) })
	t.Run("pipe", func(t *testing.T) { check(t, readAll(t, pipeOf(t, mustRead(t, path), nil), 10)) })
}

func written(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// checkSteady wants so many frames, evenly spaced from a first time.
func checkSteady(t *testing.T, r reading, count int, first, fps float64) {
	t.Helper()
	if len(r.frames) != count {
		t.Fatalf("%d frames, want %d; damage %v", len(r.frames), count, r.damage)
	}
	for i, frame := range r.frames {
		if want := first + float64(i)/fps; math.Abs(frame.Time.Seconds()-want) > 0.002 {
			t.Fatalf("frame %d is at %v, want %.3f s", i+1, frame.Time, want)
		}
	}
}

func TestReadingGoesOnAfterALostStretch(t *testing.T) {
	t.Parallel()
	data := mustRead(t, made(t, "ff "+pattern+"-vf noise=alls=60:allf=t -c:v libx264 -qp 1 -g 5 in.ts"))
	clear(data[len(data)/3:][:140_000]) // more than FFmpeg searches in one call
	path := written(t, "in.ts", data)
	shown, err := exec.Command("ffmpeg", "-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "gray", "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	first := readAll(t, path, 0).frames
	asFileAndPipe(t, path, func(t *testing.T, r reading) {
		if !reflect.DeepEqual(r.frames, first) {
			t.Error("a second reading gives other frames")
		}
		if last := r.frames[len(r.frames)-1].Time; len(r.frames) != len(shown)/(96*64) || last != 2950*time.Millisecond || r.damage == nil {
			t.Errorf("%d frames of %d, the last at %v, and damage %v", len(r.frames), len(shown)/(96*64), last, r.damage)
		}
	})
}

func TestStartBetweenKeyFrames(t *testing.T) {
	for name, codec := range map[string]string{
		"H.264":  "-c:v libx264 -g 30 -bf 0 -sc_threshold 0",
		"HEVC":   "-c:v libx265 -x265-params log-level=none:keyint=30:min-keyint=30:bframes=0:open-gop=0",
		"MPEG-4": "-c:v mpeg4 -q 2 -g 30",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := made(t, "ff "+pattern+codec+" whole.mp4; ff -i whole.mp4 -ss 0.5 -c copy -copyinkf in.mkv")
			whole := readAll(t, filepath.Join(filepath.Dir(path), "whole.mp4"), 0).frames
			asFileAndPipe(t, path, func(t *testing.T, r reading) {
				checkSteady(t, r, 30, 1, 20)
				if len(r.damage) != 1 || !strings.Contains(r.damage[0].Cause, "1.00 s before the first key frame") {
					t.Errorf("damage %v", r.damage)
				}
				if distance(r.frames[0].Pix, whole[30].Pix) > 4 {
					t.Error("the first frame is not the key frame")
				}
			})
		})
	}
}

func TestRatesThatAreMissingOrWrong(t *testing.T) {
	for name, c := range map[string]struct {
		arguments string
		fps       float64
	}{
		"frames that share a timestamp":       {"-c:v libx264 -bf 0 -crf 35 -f vob in.mpg", 20},
		"a rate in the codec's headers alone": {"-c:v libx264 in.h264", 20},
		"no rate":                             {"-c:v libx265 -x265-params log-level=none:bframes=0:vui-timing-info=0 in.hevc", 10},
		"an absurd rate":                      {"-c:v libx264 -bf 0 -bsf:v h264_metadata=tick_rate=2000000000/1 in.h264", 10},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := made(t, "ff "+pattern+c.arguments)
			if got := readAll(t, path, 10).info.FPS; got != c.fps {
				t.Errorf("%v frames a second", got)
			}
			asFileAndPipe(t, path, func(t *testing.T, r reading) { checkSteady(t, r, 60, 0, c.fps) })
		})
	}
}

// Dahua's recorders stamp each frame with a date in whole seconds, and with a
// count of milliseconds that wraps round.
func TestDahuaRecording(t *testing.T) {
	t.Parallel()
	delimiter := []byte{0, 0, 0, 1, 9}
	bare := mustRead(t, made(t, "ff "+pattern+"-c:v libx264 -bf 0 -g 20 -x264-params aud=1 in.h264"))
	var file []byte
	for i, unit := range bytes.Split(bare, delimiter)[1:] {
		kind, format := byte(0xfc), []byte(nil)
		if i%20 == 0 {
			kind, format = 0xfd, []byte{0x80, 0, 96 / 8, 64 / 8, 0x81, 0, 8, 20}
		}
		size := uint32(32 + len(format) + len(delimiter) + len(unit))
		file = append(file, 'D', 'H', 'A', 'V', kind, 0, 0, 0)
		file, _ = binary.Append(file, binary.LittleEndian, []uint32{uint32(i), size, uint32(24<<26 | 6<<22 | 9<<17 | i/20)})
		file = binary.LittleEndian.AppendUint16(file, uint16(64_000+50*i))
		file = slices.Concat(file, []byte{byte(len(format)), 0}, format, delimiter, unit, []byte("dhav"))
		file = binary.LittleEndian.AppendUint32(file, size)
	}
	r := readAll(t, written(t, "in.dav", file), 0)
	if checkSteady(t, r, 60, 0, 20); r.damage != nil {
		t.Errorf("damage %v", r.damage)
	}
}

// mp4Boxes splits a run of boxes, each of which begins with its size and name.
func mp4Boxes(data []byte) (boxes [][]byte) {
	for len(data) > 0 {
		size := binary.BigEndian.Uint32(data)
		boxes, data = append(boxes, data[:size]), data[size:]
	}
	return boxes
}

func TestCoverPictureIsNoTrack(t *testing.T) {
	t.Parallel()
	data := mustRead(t, made(t, sound+"ff -i sound.mp4 -frames:v 1 -s 32x32 cover.jpg; "+
		"ff -i sound.mp4 -i cover.jpg -map 0 -map 1 -c copy -disposition:v:1 attached_pic in.mp4"))
	last := written(t, "last.mp4", data)
	// The index ends the file, and the tags with the cover end the index.
	top := mp4Boxes(data)
	index := top[len(top)-1][8:]
	parts := mp4Boxes(index)
	copy(index, slices.Concat(parts[0], parts[len(parts)-1], bytes.Join(parts[1:len(parts)-1], nil)))
	for _, path := range []string{last, written(t, "first.mp4", data)} {
		if r := readAll(t, path, 0); len(r.frames) != 60 || r.info.Width != 96 || r.damage != nil {
			t.Errorf("%s: %d frames, %+v, %v", path, len(r.frames), r.info, r.damage)
		}
	}
}

func TestSecondCameraIsNamedOrRead(t *testing.T) {
	t.Parallel()
	path := made(t, "ff -f lavfi -i color=gray:32x32:20:3 "+pattern+"-map 0 -map 1 -c:v libx264 in.mkv")
	for track, width := range []int{32, 32, 96} {
		for _, input := range []string{path, pipeOf(t, mustRead(t, path), nil)} {
			var damage []Damage
			options := Options{Track: track, Span: Span{Start: Position{Frame: 11}}, OnDamage: func(d Damage) { damage = append(damage, d) }}
			all := drain(t, mustOpen(t, options, input))
			warned := len(damage) == 1 && strings.Contains(damage[0].Cause, "first of 2 video tracks")
			if len(all) != 50 || all[0].Width != width || warned != (track == 0) || len(damage) > 1 {
				t.Errorf("track %d of %s: %d frames %d wide, and damage %v", track, input, len(all), all[0].Width, damage)
			}
		}
	}
	pictures := made(t, "mkdir in.d; ff "+pattern+"-frames:v 2 in.d/%d.png")
	for input, want := range map[string]string{path: "the last video track is 2", pictures: "no tracks"} {
		if _, err := Open(input, Options{Track: 3}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", input, err)
		}
	}
}

func TestStepPastAllReasonIsRefused(t *testing.T) {
	if err := (Options{Span: Span{Step: math.MaxInt}}).Validate(); err == nil || !strings.Contains(err.Error(), "step is") {
		t.Errorf("got %v", err)
	}
	if _, err := Open(made(t, "ff "+pattern+"in.mp4"), Options{Span: Span{Step: math.MaxInt32}}); err == nil || !strings.Contains(err.Error(), "a year apart") {
		t.Errorf("got %v", err)
	}
}

func TestRewindGivesTheSameAgain(t *testing.T) {
	t.Parallel()
	path := made(t, "ff "+pattern+"in.mp4")
	r := mustOpen(t, Options{Span: Span{Start: Position{Frame: 5}, End: Position{Frame: 70}}}, path, path)
	want, info := drain(t, r), r.Info()
	if err := r.Rewind(); err != nil || r.Info() != info || len(want) != 66 || !reflect.DeepEqual(drain(t, r), want) {
		t.Errorf("%d frames, then others (%v)", len(want), err)
	}
}

func TestTimesGoOnFromABookmark(t *testing.T) {
	t.Parallel()
	r := mustOpen(t, Options{}, made(t, "ff "+pattern+"in.mp4"))
	if err := r.Resume(Bookmark{First: 1, Number: 10, Time: time.Second}); err != nil {
		t.Fatal(err)
	}
	checkSteady(t, reading{frames: drain(t, r)}, 50, 1.05, 20)
}
