package samples

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestFramesDependOnTheSeedAlone(t *testing.T) {
	for seed := range uint64(10) {
		inOrder := NewRenderer(Random(seed, 64, 48, 5))
		for frame := range 4 {
			inOrder.Frame(frame)
		}
		late, _ := inOrder.Frame(4)
		direct, _ := NewRenderer(Random(seed, 64, 48, 5)).Frame(4)
		other, _ := NewRenderer(Random(seed+1, 64, 48, 5)).Frame(4)
		if !bytes.Equal(late, direct) || bytes.Equal(late, other) {
			t.Errorf("seed %d: frame 4 must depend on the seed, and not on what was drawn before", seed)
		}
	}
}

func TestTruthIsWhereThePictureDiffersFromTheEmptyScene(t *testing.T) {
	scene, err := Named("plain")
	if err != nil {
		t.Fatal(err)
	}
	scene.Camera = Camera{}
	pix, truth := NewRenderer(scene).Frame(20)
	scene.Objects = nil
	empty, _ := NewRenderer(scene).Frame(20)
	for at, label := range truth {
		nearObject := false
		for y := max(at/scene.Width-3, 0); y <= min(at/scene.Width+3, scene.Height-1); y++ {
			nearObject = nearObject || bytes.IndexByte(truth[y*scene.Width:][max(at%scene.Width-3, 0):min(at%scene.Width+4, scene.Width)], Foreground) >= 0
		}
		if same := bytes.Equal(pix[3*at:][:3], empty[3*at:][:3]); same && label == Foreground || !same && !nearObject {
			t.Fatalf("pixel %d is labelled %d, and unchanged is %v", at, label, same)
		}
	}
}

func TestWriteUsesCDnetsLayout(t *testing.T) {
	scene, dir := Random(3, 64, 48, 3), t.TempDir()
	if err := scene.Write(dir); err != nil {
		t.Fatal(err)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	read("input/in000003.png")
	stored, _ := png.Decode(bytes.NewReader(read("groundtruth/gt000003.png")))
	_, truth := NewRenderer(scene).Frame(2)
	if grey, ok := stored.(*image.Gray); !ok || !bytes.Equal(grey.Pix, truth) || string(read("temporalROI.txt")) != "1 3\n" {
		t.Error("the stored truth is not the scene's")
	}
}
