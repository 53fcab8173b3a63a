package frames

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

// pattern is ffmpeg's arguments for 60 frames of 96x64, at 20 a second.
const pattern = "-f lavfi -i testsrc2=size=96x64:rate=20:duration=3 "

// shell runs a script in a new folder, with ff as a quiet ffmpeg, and returns
// the folder.
func shell(t *testing.T, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", `ff() { ffmpeg -nostdin -v error "$@"; }; `+script)
	command.Dir = t.TempDir()
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return command.Dir
}

// made returns the file named in.* that a script makes.
func made(t *testing.T, script string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(shell(t, script), "in.*"))
	return paths[0]
}

type reading struct {
	info   Info
	frames []Frame
	damage []Damage
}

func readAll(t *testing.T, path string, fps float64) (r reading) {
	t.Helper()
	source := mustOpen(t, Options{FPS: fps, OnDamage: func(d Damage) { r.damage = append(r.damage, d) }}, path)
	r.info, r.frames = source.Info(), drain(t, source)
	return r
}

// checkAgainstFFmpeg holds each frame to the one that ffmpeg shows.
func checkAgainstFFmpeg(t *testing.T, path string, frames []Frame) {
	t.Helper()
	shown, err := exec.Command("ffmpeg", "-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "bgr24", "-").Output()
	if len(shown) < len(frames)*len(frames[0].Pix) {
		t.Fatalf("ffmpeg shows fewer frames: %v", err)
	}
	for i, frame := range frames {
		if mean := distance(frame.Pix, shown[i*len(frame.Pix):]); mean > 8 || frame.Number != i+1 {
			t.Fatalf("frame %d is numbered %d, and %.1f levels from ffmpeg's", i+1, frame.Number, mean)
		}
	}
}

// distance is the mean difference in level between a picture and the start of another.
func distance(a, b []byte) (mean float64) {
	for i, level := range a {
		mean += math.Abs(float64(level)-float64(b[i])) / float64(len(a))
	}
	return mean
}

const sound = "ff " + pattern + "-c:v libx264 -g 20 -movflags faststart sound.mp4; "

// turned makes in.mp4 with a display matrix, by whichever option ffmpeg has.
func turned(degrees string) string {
	return sound + "ff -display_rotation " + degrees + " -i sound.mp4 -c copy in.mp4 || " +
		"ff -i sound.mp4 -c copy -metadata:s:v rotate=" + degrees + " in.mp4"
}

func TestSoundVideos(t *testing.T) {
	for name, c := range map[string]struct {
		script               string
		count, width, height int
		last                 float64 // the last frame's time
	}{
		"H.264":           {"ff " + pattern + "-c:v libx264 in.mp4", 60, 96, 64, 2.95},
		"transport":       {"ff " + pattern + "-c:v libx264 in.ts", 60, 96, 64, 2.95},
		"program stream":  {"ff " + pattern + "-c:v mpeg2video -q 2 -bf 2 in.mpg", 60, 96, 64, 2.95},
		"reordered AVI":   {"ff " + pattern + "-c:v mpeg4 -q 2 -bf 2 in.avi", 60, 96, 64, 2.95},
		"piped AVI":       {"ff " + pattern + "-c:v mjpeg -q 2 -f avi - >in.avi", 60, 96, 64, 2.95},
		"fragments":       {"ff " + pattern + "-g 10 -movflags frag_keyframe in.mp4", 60, 96, 64, 2.95},
		"bare stream":     {"ff " + pattern + "in.h264", 60, 96, 64, 2.95},
		"rateless stream": {"ff " + pattern + "-q 2 in.mjpeg", 60, 96, 64, 5.9},
		"joined":          {"ff " + pattern + "-c:v libx264 a.ts; cat a.ts a.ts >in.ts", 120, 96, 64, 5.95},
		"longer audio":    {"ff " + pattern + "-f lavfi -i sine=duration=7 in.mkv", 60, 96, 64, 2.95},
		"edit list":       {sound + "ff -ss 0.35 -i sound.mp4 -c copy in.mp4", 53, 96, 64, 2.6},
		"variable rate":   {"ff " + pattern + `-vf 'select=lt(n\,20)+not(mod(n\,8))' -fps_mode vfr in.mp4`, 25, 96, 64, 2.8},
		"audio in a gap": {"ff " + pattern + `-f lavfi -i sine=duration=3:samples_per_frame=8 -vf 'select=lt(n\,10)+gte(n\,50)' ` +
			"-fps_mode vfr -c:v mjpeg -q:v 2 -c:a pcm_s16le in.mkv", 20, 96, 64, 2.95},
		"grows":          {joined("h264", "", "-s 192x128", "h264"), 120, 96, 64, 5.95},
		"shrinks":        {joined("mjpeg", "-q 2 -pix_fmt yuvj420p", "-s 32x32", "avi"), 120, 96, 64, 5.95},
		"changes chroma": {joined("mjpeg", "-q 2 -pix_fmt yuvj444p", "-pix_fmt yuvj420p", "avi"), 120, 96, 64, 5.95},
		"quarter turn":   {turned("90"), 60, 64, 96, 2.95},
		"half turn":      {turned("180"), 60, 96, 64, 2.95},
		"three turns":    {turned("270"), 60, 64, 96, 2.95},
		"odd size":       {"ff " + pattern + "-s 97x65 -pix_fmt gray -c:v ffv1 in.mkv", 60, 97, 65, 2.95},
		"16-bit grey":    {"ff " + pattern + "-pix_fmt gray16le -c:v ffv1 in.mkv", 60, 96, 64, 2.95},
		"10-bit":         {"ff " + pattern + "-pix_fmt yuv420p10le -c:v libx264 in.mp4", 60, 96, 64, 2.95},
		"one frame":      {"ff " + pattern + "-frames:v 1 in.mp4", 1, 96, 64, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := made(t, c.script)
			r := readAll(t, path, 10)
			if len(r.frames) != c.count || r.info.Width != c.width || r.info.Height != c.height {
				t.Fatalf("%d frames, %+v, %v", len(r.frames), r.info, r.damage)
			}
			if len(r.damage) > 0 && name != "joined" { // a joint breaks the packet counters
				t.Errorf("damage: %v", r.damage)
			}
			if last := r.frames[c.count-1].Time.Seconds(); math.Abs(last-c.last) > 0.002 || r.frames[0].Time != 0 {
				t.Errorf("times run from %v to %v s, want 0 to %v", r.frames[0].Time, last, c.last)
			}
			checkAgainstFFmpeg(t, path, r.frames)
		})
	}
}

// These shell functions keep a file's first half, and wipe 12 kB in its middle.
const (
	halve = "halve() { head -c $(($(wc -c <$1) / 2)) $1 >$2; }; "
	blank = "blank() { dd if=/dev/zero of=$1 bs=1000 count=12 seek=$(($(wc -c <$1) / 2000)) conv=notrunc; }; "
)

// joined makes in.<extension> from two bare streams, the second with other arguments.
func joined(format, first, second, extension string) string {
	return "(ff " + pattern + first + " -f " + format + " -; ff " + pattern + second + " -f " + format + " -) | " +
		"ff -r 20 -f " + format + " -i - -c copy in." + extension
}

func TestDamagedVideos(t *testing.T) {
	for name, c := range map[string]struct {
		script      string
		least, most int     // frames
		cause       string  // in one of the reports
		when        float64 // the first report's time, to half a second
		intact      int     // leading frames that must be right
	}{
		"lost frame": {sound + `ff -i sound.mp4 -c copy -bsf:v 'noise=amount=eq(n\,30)' in.mp4`, 59, 59, "damaged", 1.5, 20},
		"concealed": {"ff " + pattern + "-c:v mpeg4 -q 2 a.avi; " +
			`ff -i a.avi -c copy -bsf:v 'noise=amount=40*eq(n\,30)' in.avi`, 59, 60, "damaged", 1.5, 20},
		"blank in AVI": {blank + "ff " + pattern + "-c:v mjpeg -q 2 in.avi; blank in.avi", 50, 58, "damaged", 1.5, 20},
		"blank in FLV": {blank + "ff " + pattern + "-q 2 in.flv; blank in.flv", 30, 58, "first seconds", 0, 15},
		"cut MP4":      {halve + sound + "halve sound.mp4 in.mp4", 20, 35, "cut short", 1.4, 20},
		"cut Matroska": {halve + "ff " + pattern + "-c:v ffv1 a.mkv; halve a.mkv in.mkv", 25, 35, "cut short", 1.5, 25},
		"cut AVI": {halve + "ff " + pattern + "-f lavfi -i sine=duration=3 -c:v mpeg4 -q:v 2 -c:a pcm_f64le a.avi; halve a.avi in.avi",
			25, 35, "cut short", 1.5, 25},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := made(t, c.script)
			r := readAll(t, path, 0)
			if len(r.frames) < c.least || len(r.frames) > c.most || len(r.damage) == 0 {
				t.Fatalf("%d frames, damage %v", len(r.frames), r.damage)
			}
			if !strings.Contains(fmt.Sprint(r.damage), c.cause) || math.Abs(r.damage[0].Time.Seconds()-c.when) > 0.5 {
				t.Errorf("damage %v, want %q near %v s", r.damage, c.cause, c.when)
			}
			if last := r.frames[len(r.frames)-1].Time; c.least == 59 && last != 2950*time.Millisecond {
				t.Errorf("the loss moved the last frame to %v", last)
			}
			checkAgainstFFmpeg(t, path, r.frames[:c.intact])
		})
	}
}

// OpenCV stops after a fragmented file's first fragment, and FFmpeg goes on.
func TestFramesAreTheSameWhoeverDecodesThem(t *testing.T) {
	dir := shell(t, sound+"ff -i sound.mp4 -c copy -movflags frag_keyframe fragments.mp4")
	want, got := readAll(t, filepath.Join(dir, "sound.mp4"), 0), readAll(t, filepath.Join(dir, "fragments.mp4"), 0)
	if !reflect.DeepEqual(got.frames, want.frames) {
		t.Error("the frames differ")
	}
}

func TestRefusedFiles(t *testing.T) {
	for script, cause := range map[string]string{
		": >in.mp4":                                                            "the file is empty",
		"seq 2000 >in.txt":                                                     "not a video",
		"seq 2000 >in.avi":                                                     "not a video",
		"ln -s gone in.mp4":                                                    "no such file",
		"ln -s /dev/null in.mp4":                                               "not a camera",
		"mkdir in.d; : >in.d/a.txt":                                            "no numbered pictures",
		"mkdir in.d; seq 9 >in.d/1.png":                                        "not a picture",
		"ff -f lavfi -i sine=duration=1 in.wav":                                "no video track",
		halve + "ff " + pattern + "a.mp4; halve a.mp4 in.mp4":                  "index",
		"ff " + pattern + "-frames:v 1 -s 16400x2 -c:v ffv1 in.mkv":            "16400x2 is too large",
		"mkdir in.d; ff " + pattern + "-frames:v 1 -s 2x16400 in.d/%d.png":     "2x16400 is too large",
		sound + "ff -i sound.mp4 -c copy -bsf:v noise=amount=1 in.mp4 || true": "no frame can be decoded",
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			path := made(t, script)
			if _, err := Open(path, Options{}); err == nil || !strings.HasPrefix(err.Error(), path) || !strings.Contains(err.Error()[len(path):], cause) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestNamesAreNotProtocolsPatternsOrCameras(t *testing.T) {
	t.Chdir(shell(t, sound))
	previous := "sound.mp4"
	for _, name := range []string{"gate:7 50%d ü.mp4", "0"} {
		if err := os.Rename(previous, name); err != nil {
			t.Fatal(err)
		}
		if previous = name; len(readAll(t, name, 0).frames) != 60 {
			t.Errorf("%s: frames are missing", name)
		}
	}
}

func TestSkipLandsWhereReadingWould(t *testing.T) {
	dir := shell(t, sound+"mkdir pictures; ff -i sound.mp4 pictures/%d.png")
	for _, name := range []string{"sound.mp4", "pictures"} {
		path := filepath.Join(dir, name)
		source, err := Open(path, Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer source.Close()
		var got Frame
		for i, want := range readAll(t, path, 0).frames {
			if i%7 < 3 {
				err = source.Skip()
			} else if err = source.Read(&got); got.Number != want.Number || got.Time != want.Time || !bytes.Equal(got.Pix, want.Pix) {
				t.Fatalf("%s: got frame %d at %v, want %d at %v", name, got.Number, got.Time, want.Number, want.Time)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		if source.Skip() != io.EOF || source.Read(&got) != io.EOF { //nolint:errorlint // it must be bare
			t.Errorf("%s does not end", name)
		}
	}
}
