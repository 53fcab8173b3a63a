package frames

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestStartTimeOfDahuaFile(t *testing.T) {
	const keyFrame, date = 0xfd, 25<<26 | 3<<22 | 1<<17 | 12<<12 | 30<<6 | 15
	format := []byte{0x80, 0, 40 / 8, 24 / 8, 0x81, 0, 3, 10} // the size, then JPEG at 10 a second
	picture := encoded(t, "1.jpg", flat(40, color.White))
	size := uint32(24 + len(format) + len(picture) + 8)
	var file bytes.Buffer
	for n := range 5 {
		for _, field := range []any{
			[]byte("DHAV"), uint32(keyFrame), uint32(n), size, uint32(date), uint16(100 * n), uint16(len(format)),
			slices.Concat(format, picture, []byte("dhav")), size,
		} {
			if err := binary.Write(&file, binary.LittleEndian, field); err != nil {
				t.Fatal(err)
			}
		}
	}
	path := filepath.Join(folderOf(t, map[string][]byte{"camera.dav": file.Bytes()}), "camera.dav")
	if got, want := StartTime(path, Options{}), time.Date(2025, 3, 1, 12, 30, 15, 0, time.Local); !got.Equal(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
