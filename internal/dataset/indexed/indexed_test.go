package indexed

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func appendChunk(file []byte, kind string, data []byte) []byte {
	chunk := append([]byte(kind), data...)
	file = append(binary.BigEndian.AppendUint32(file, uint32(len(data))), chunk...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(chunk))
}

// makePNG wraps rows that are already filtered.
func makePNG(width, height int, depth, colourType byte, palette, rows []byte) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	file := appendChunk([]byte(pngSignature), "IHDR", append(header, depth, colourType, 0, 0, 0))
	if colourType == paletteType {
		file = appendChunk(file, "PLTE", palette)
	}
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write(rows)
	_ = w.Close()
	file = appendChunk(file, "IDAT", deflated.Next(5))
	return appendChunk(appendChunk(file, "IDAT", deflated.Bytes()), "IEND", nil)
}

func randomPNG(r *rand.Rand, width int, depth, colourType byte) []byte {
	random := func(n, below int) []byte {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(r.IntN(below))
		}
		return b
	}
	const height = 12
	var rows []byte
	for range height {
		rows = append(append(rows, byte(r.IntN(5))), random((width*int(depth)+7)/8, 2<<r.IntN(8))...)
	}
	return makePNG(width, height, depth, colourType, random(3*(1+r.IntN(1<<depth)), 256), rows)
}

func read(t *testing.T, p *Picture, file []byte) error {
	path := filepath.Join(t.TempDir(), "picture.png")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	return p.Read(path)
}

func TestPNGsReadAsInTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var p Picture
	for i := range 320 {
		depth := byte(1) << (i % 4)
		file := randomPNG(r, 1+i/8, depth, byte(i/4%2*paletteType))
		want, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if quick := p.png.decode(&p, file); quick != (depth == 1 || depth == 8) {
			t.Fatalf("picture %d: the quick route says %v at %d bits", i, quick, depth)
		}
		if err := read(t, &p, file); err != nil || image.Rect(0, 0, p.Width, p.Height) != want.Bounds() {
			t.Fatalf("picture %d: %dx%d, %v", i, p.Width, p.Height, err)
		}
		for at, index := range p.Pix {
			if c := color.RGBAModel.Convert(want.At(at%p.Width, at/p.Width)); p.Palette[index] != c {
				t.Fatalf("picture %d, pixel %d: got %v, want %v", i, at, p.Palette[index], c)
			}
		}
	}
}

func TestDamageIsAnError(t *testing.T) {
	whole := randomPNG(rand.New(rand.NewPCG(1, 2)), 5, 8, greyType)
	var p Picture
	for i := range whole {
		changed := bytes.Clone(whole)
		changed[i] ^= 0x10
		if read(t, &p, whole[:i]) == nil || read(t, &p, changed) == nil {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
	}
}

func TestRefusals(t *testing.T) {
	photo := []byte{0}
	for i := range 257 {
		photo = append(photo, byte(i), byte(i>>8), 0)
	}
	for want, file := range map[string][]byte{
		"100000x100000 is more than": makePNG(100000, 100000, 8, greyType, nil, nil),
		"more than 256 colours":      makePNG(257, 1, 8, 2, nil, photo),
		"not enough pixel data":      makePNG(2, 2, 8, greyType, nil, []byte{0, 1, 2}),
		"bad filter":                 makePNG(2, 1, 8, greyType, nil, []byte{5, 1, 2}),
	} {
		if err := read(t, new(Picture), file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestReplace(t *testing.T) {
	// The second word equals what the first one becomes.
	p := Picture{Pix: []byte("aaaaaaaa" + "bbbbbbbb" + "bbbbbbbb" + "abababab" + "c")}
	used := p.Replace(&[256]byte{'a': 'b', 'b': 'x', 'c': 'y', 'd': 'z'})
	if string(p.Pix) != "bbbbbbbbxxxxxxxxxxxxxxxxbxbxbxbxy" || used != [256]bool{'a': true, 'b': true, 'c': true} {
		t.Errorf("got %s, %v", p.Pix, used)
	}
}

func BenchmarkPNG(b *testing.B) {
	for name, colours := range map[string]int{"1-bit": 2, "8-bit": 256} {
		var p Picture
		p.setGreys(colours)
		m := image.NewPaletted(image.Rect(0, 0, 320, 240), nil)
		for _, c := range p.Palette[:colours] {
			m.Palette = append(m.Palette, c)
		}
		for i := range m.Pix {
			if x, y := i%320-100, i/320-100; x*x+y*y < 2500 {
				m.Pix[i] = 1
			}
		}
		var file bytes.Buffer
		if err := png.Encode(&file, m); err != nil {
			b.Fatal(err)
		}
		b.Run(name+"/quick", func(b *testing.B) {
			for b.Loop() {
				p.png.decode(&p, file.Bytes())
			}
		})
		b.Run(name+"/standard", func(b *testing.B) {
			for b.Loop() {
				_, _ = png.Decode(bytes.NewReader(file.Bytes()))
			}
		})
	}
}
