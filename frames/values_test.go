package frames

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"math"
	"os"
	"testing"

	"github.com/bgsplit/bgsplit/internal/video/cv"
)

// decodedBy names the decoder that a file gets.
func decodedBy(t *testing.T, path string) string {
	t.Helper()
	if mustOpen(t, Options{}, path).reader.(*video).capture != nil {
		return "OpenCV"
	}
	return "libav"
}

func TestOpenCVDecodesOrdinaryFilesAndNoOthers(t *testing.T) {
	for arguments, want := range map[string]string{
		"-c:v libx264 in.mp4":                                "OpenCV",
		"-c:v libx264 -pix_fmt yuv420p10le in.mkv":           "OpenCV",
		"-c:v libx264 in.ts":                                 "OpenCV",
		"-c:v mjpeg in.avi":                                  "OpenCV",
		"-c:v mpeg4 -bf 2 in.avi":                            "OpenCV",
		"-c:v ffv1 -pix_fmt gray in.mkv":                     "OpenCV",
		"-c:v libx264 -colorspace bt709 in.mp4":              "libav",
		"-c:v libx264 -flags +ildct -vf setfield=tff in.mp4": "libav",
		"-c:v mpeg2video in.mpg":                             "OpenCV",
		"-g 10 -movflags frag_keyframe in.mp4":               "libav",
	} {
		t.Run(arguments, func(t *testing.T) {
			t.Parallel()
			path := made(t, "ff "+pattern+arguments)
			if got := decodedBy(t, path); got != want && cv.OpensFiles() {
				t.Errorf("%s decodes it", got)
			}
			if r := readAll(t, path, 0); len(r.frames) != 60 || r.damage != nil {
				t.Errorf("%d frames, and damage %v", len(r.frames), r.damage)
			} else {
				checkAgainstFFmpeg(t, path, r.frames)
			}
		})
	}
}

// An encoding turns a colour of an ordinary screen into values from 0 to 1.
type encoding func(rgb [3]float64) [3]float64

// hdr encodes by BT.2087 and a curve of BT.2100, with white at 203 nits.
func hdr(curve func(nits float64) float64) encoding {
	return func(rgb [3]float64) (coded [3]float64) {
		for i, mix := range [3][3]float64{{0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}} {
			coded[i] = curve(203 * (mix[0]*math.Pow(rgb[0], 2.4) + mix[1]*math.Pow(rgb[1], 2.4) + mix[2]*math.Pow(rgb[2], 2.4)))
		}
		return coded
	}
}

func pq(nits float64) float64 {
	y := math.Pow(nits/10000, 0.1593017578125)
	return math.Pow((0.8359375+18.8515625*y)/(1+18.6875*y), 78.84375)
}

func hlg(nits float64) float64 {
	scene := math.Pow(nits/1000, 1/1.2)
	if scene <= 1.0/12 {
		return math.Sqrt(3 * scene)
	}
	return 0.17883277*math.Log(12*scene-0.28466892) + 0.55991073
}

func TestColoursSurviveEveryEncoding(t *testing.T) {
	const (
		x265   = " -c:v libx265 -x265-params log-level=none:lossless=1 in.mkv"
		bt2020 = "scale=out_color_matrix=bt2020,format=yuv420p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc="
	)
	sdr := func(rgb [3]float64) [3]float64 { return rgb }
	patches := []color.RGBA{{R: 3, G: 3, B: 3}, {R: 14, G: 14, B: 14}, {R: 60, G: 190, B: 70}, {R: 200, G: 70, B: 60}, {R: 210, G: 210, B: 210}}
	for name, c := range map[string]struct {
		encode    encoding
		arguments string
	}{
		"BT.709":                 {sdr, "scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -crf 1 in.mp4"},
		"full-range BT.709":      {sdr, "scale=out_color_matrix=bt709:out_range=pc,format=yuvj420p -colorspace bt709 -crf 1 in.mp4"},
		"full-range 10-bit HEVC": {sdr, "scale=out_range=pc,format=yuv420p10le -color_range pc" + x265},
		"full-range VP9":         {sdr, "scale=out_range=pc,format=yuv420p -color_range pc -c:v libvpx-vp9 -lossless 1 in.webm"},
		"PQ":                     {hdr(pq), bt2020 + "smpte2084" + x265},
		"HLG":                    {hdr(hlg), bt2020 + "arib-std-b67" + x265},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var row []byte
			for _, p := range patches {
				var pixel []byte
				for _, value := range c.encode([3]float64{float64(p.R) / 255, float64(p.G) / 255, float64(p.B) / 255}) {
					pixel = binary.LittleEndian.AppendUint16(pixel, uint16(value*math.MaxUint16))
				}
				row = append(row, bytes.Repeat(pixel, 32)...)
			}
			raw := written(t, "patches", bytes.Repeat(row, 64))
			frame := readAll(t, made(t, "ff -f rawvideo -pix_fmt rgb48le -s 160x64 -i '"+raw+"' -vf "+c.arguments), 0).frames[0]
			for i, p := range patches {
				got := frame.Pix[3*(32*frame.Width+32*i+16):][:3]
				for k, want := range []byte{p.B, p.G, p.R} {
					if math.Abs(float64(got[k])-float64(want)) > 4 {
						t.Errorf("%v came out as BGR %v", p, got)
					}
				}
			}
		})
	}
}

// thermal is 4 s of a scene that spans 200 counts from base, with a person 300
// counts warmer in frame 12 alone. The expression spot covers 3% of the picture.
func thermal(base, spot string) string {
	return `ff -f lavfi -i "color=black:100x64:10:4,format=gray16le,geq=lum='if(lt(X,48)*lt(Y,4),` + spot + `,` +
		base + `+2*X+300*eq(N,11)*between(X,80,90)*between(Y,20,40))'" `
}

func TestThermalBandIsStretched(t *testing.T) {
	for name, script := range map[string]string{
		"video":                    thermal("7800", "7800") + "-c:v ffv1 in.mkv",
		"video with a hot spot":    thermal("7800", "30000") + "-c:v ffv1 in.mkv",
		"video with a cold sky":    thermal("7800", "2000+20*X") + "-c:v ffv1 in.mkv",
		"video that warms up":      thermal("7800+gt(N,20)*2000", "7800") + "-c:v ffv1 in.mkv",
		"pictures with a hot spot": "mkdir in.d; " + thermal("7800", "30000+100*X") + "in.d/%d.png",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inputs := []string{made(t, script)}
			if info, _ := os.Stat(inputs[0]); !info.IsDir() {
				inputs = append(inputs, pipeOf(t, mustRead(t, inputs[0]), nil))
			}
			for _, input := range inputs {
				all := readAll(t, input, 0).frames
				level := func(frame, x int) int { return int(all[frame].Pix[3*(30*100+x)]) }
				if person := level(11, 85) - level(10, 85); person < 20 || level(11, 50) != level(10, 50) {
					t.Errorf("%s: the person stands out by %d levels, or changes the rest", input, person)
				}
				if first, last := level(0, 99)-level(0, 0), level(39, 99)-level(39, 0); min(first, last) < 20 {
					t.Errorf("%s: the scene spans %d levels at first and %d at last", input, first, last)
				}
			}
		})
	}
}
