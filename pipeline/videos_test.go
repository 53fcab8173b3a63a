package pipeline

import (
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A half-width BT.709 recording, as from an HD recorder, of a field whose colour
// is far off if it is taken for BT.601.
func TestOutputsKeepColoursAndPixelAspect(t *testing.T) {
	field := [3]float64{40, 200, 60}
	input, dir := filepath.Join(t.TempDir(), "in.mp4"), t.TempDir()
	const scene = `color=0x28c83c:64x48:10:6,format=rgb24[a];color=white:12x12:10[b];` +
		`[a][b]overlay=x='30*(t-3)':y=30:shortest=1:format=rgb,scale=out_color_matrix=bt709,format=yuv420p,setsar=2`
	ffmpeg(t, "-filter_complex", scene, "-colorspace", "bt709", "-crf", "10", input)
	mustRun(t, Options{Dir: dir, Save: Outputs()}, input)
	for _, name := range []string{"overlay.mp4", "background.mp4", "foreground.mp4", "masks.mkv", "clips/event000001.mp4"} {
		aspect, err := exec.Command("ffprobe", "-show_entries", "stream=sample_aspect_ratio", "-of", "csv=p=0", filepath.Join(dir, name)).Output()
		if err != nil || !strings.HasPrefix(string(aspect), "2:1") {
			t.Errorf("%s has pixels of %s (%v)", name, aspect, err)
		}
	}
	for _, name := range []string{"overlay.mp4", "background.mp4", "clips/event000001.mp4", "stills/bg000001.png"} {
		shown := filepath.Join(t.TempDir(), "shown.png")
		ffmpeg(t, "-i", filepath.Join(dir, name), "-frames:v", "1", shown)
		file, err := os.Open(shown)
		must(t, err)
		picture, err := png.Decode(file)
		must(t, err, file.Close())
		r, g, b, _ := picture.At(10, 10).RGBA()
		for i, got := range []uint32{r >> 8, g >> 8, b >> 8} {
			if math.Abs(float64(got)-field[i]) > 8 {
				t.Errorf("%s: channel %d is %d, want %v", name, i, got, field[i])
			}
		}
	}
}
