//go:build matprofile

package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gocv.io/x/gocv"
)

func TestNoMatIsLeaked(t *testing.T) {
	video, folder := visits(t), t.TempDir()
	ffmpeg(t, "-i", video, "-frames:v", "20", filepath.Join(folder, "%d.png"))
	ffmpeg(t, "-i", video, "-frames:v", "20", "-start_number", "21", "-pix_fmt", "gray16be", filepath.Join(folder, "%d.png"))
	ffmpeg(t, "-i", video, "-frames:v", "1", "-s", "32x32", filepath.Join(folder, "41.png"))
	must(t, os.WriteFile(filepath.Join(folder, "42.png"), []byte("not a picture"), 0o600))
	for _, input := range []string{video, clip(t), folder} {
		mustRun(t, Options{Dir: t.TempDir(), Save: Outputs()}, input)
		ctx, cancel := context.WithCancel(t.Context())
		_, _ = Run(ctx, input, Options{Dir: t.TempDir(), Save: Outputs(), Progress: func(done, _ int) { // it may finish first
			if done > 0 {
				cancel()
			}
		}})
		cancel()
	}
	if leaked := gocv.MatProfile.Count(); leaked > 0 {
		var origins strings.Builder
		must(t, gocv.MatProfile.WriteTo(&origins, 1))
		t.Errorf("%d Mats are still open:\n%s", leaked, &origins)
	}
}
