package dated

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// exifJPEG is a JPEG's header with a date, and up to three digits of a fraction.
func exifJPEG(date, fraction string) []byte {
	type entry struct {
		Tag, Kind    uint16
		Count, Value uint32
	}
	const text, long = 2, 4
	inline := binary.LittleEndian.Uint32([]byte(fraction + "\x00\x00\x00\x00"))
	exif := []byte("Exif\x00\x00II*\x00")
	for _, part := range []any{
		uint32(8), uint16(1), entry{0x8769, long, 1, 26}, uint32(0),
		uint16(2), entry{0x9003, text, 20, 56}, entry{0x9291, text, 4, inline}, uint32(0), []byte(date + "\x00"),
	} {
		exif, _ = binary.Append(exif, binary.LittleEndian, part)
	}
	return slices.Concat(binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(len(exif)+2)), exif)
}

// folder writes NAME or NAME=EXIF_TIME for each word, a second apart.
func folder(t *testing.T, pictures string) (dir string, names []string) {
	t.Helper()
	dir = t.TempDir()
	for i, picture := range strings.Fields(pictures) {
		name, clock, hasEXIF := strings.Cut(picture, "=")
		var data []byte
		if clock, fraction, _ := strings.Cut(clock, "."); hasEXIF {
			data = exifJPEG("2025:03:01 "+clock, fraction)
		}
		path, written := filepath.Join(dir, name+".jpg"), time.Unix(1e9+int64(i), 0)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, written, written); err != nil {
			t.Fatal(err)
		}
		names = append(names, path)
	}
	return dir, names
}

func clockOf(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.Format("2006-01-02 15:04:05.999")
}

func TestList(t *testing.T) {
	// The pictures are given in their right order.
	for _, c := range []struct{ pictures, numbers, times, start string }{
		{"in000001 in000002 in000010", "1 2 10", "", ""},
		{"cam7_0001 cam3_0002", "1 2", "", ""},
		{"2025-03-01_12-00-59 2025-03-01_12-01-00 2025-03-01_12-02-00", "1 2 3", "0s 1s 1m1s", "2025-03-01 12:00:59"},
		{"cam2_20250301_235900 cam2_20250302_000000", "1 2", "0s 1m0s", "2025-03-01 23:59:00"},
		{"20250301_120000 20250301_120005", "120000 120005", "0s 5s", "2025-03-01 12:00:00"},
		{"2025-03-01_12-00-40(2) 2025-03-01_12-00-40(10) 2025-03-01_12-10-40(2)", "1 2 3", "0s 500ms 10m0s", "2025-03-01 12:00:40"},
		{"20250301120000900 20250301120001050", "20250301120000900 20250301120001050", "0s 150ms", "2025-03-01 12:00:00.9"},
		{"2025-03-01T11.59.00AM 2025-03-01T01.00.00PM", "1 2", "0s 1h1m0s", "2025-03-01 11:59:00"},
		{"20250301_2350 20250302_0000", "1 2", "0s 10m0s", "2025-03-01 23:50:00"},
		{"2025-03-30_01-30-00 2025-03-30_02-30-00 2025-03-30_03-30-00", "1 2 3", "0s 1h0m0s 2h0m0s", "2025-03-30 01:30:00"},
		{"1740830400.75 1740830401.25", "1 2", "0s 500ms", clockOf(time.UnixMilli(1740830400750))},
		{"28-02-2025_23-59-59 01-03-2025_00-00-00", "1 2", "0s 1s", "2025-02-28 23:59:59"},
		{"03-01-2025_23-59-59 03-02-2025_00-00-00", "1 2", "0s 1s", ""},
		{"250301_235959 250302_000000", "1 2", "0s 1s", ""},
		{"2025-02-28 2025-03-01", "1 2", "0s 24h0m0s", ""},
		{"12-00-59 12-01-00", "1 2", "0s 1s", ""},
		{"2025-03-01_7 2025-03-01_8 2025-03-02_7", "1 2 3", "", ""},

		// A date and a counter.
		{"20250301_000001 20250301_000002", "1 2", "", ""},
		{"20250301_0000 20250301_0001", "0 1", "", ""},
		{"20250301_000059 20250301_000060", "59 60", "", ""},
		{"20250301_120000_001 20250301_120000_002", "1 2", "", ""},

		{"IMG_9998 IMG_9999 IMG_0001", "9998 9999 10001", "", ""},
		{"IMG_4000 IMG_8000 IMG_9999 IMG_0001 IMG_2000", "4000 8000 9999 10001 12000", "", ""},
		{"0001 0002 9000", "1 2 9000", "", ""},
		{"0001 3000 6000 9999", "1 3000 6000 9999", "", ""},
		{"in000001 in000002 in000999", "1 2 999", "", ""},
		{"1 2 9999", "1 2 9999", "", ""},

		{"5=12:00:00 6=12:01:00 7 8=12:03:00", "5 6 7 8", "0s 1m0s 1m0.5s 3m0s", "2025-03-01 12:00:00"},
		{"500=12:00:00 1=13:00:00", "1 2", "0s 1h0m0s", "2025-03-01 12:00:00"},
		{"9999=12:00:00 0001=12:00:00 0002=12:00:01", "9999 10001 10002", "0s 500ms 1s", "2025-03-01 12:00:00"},
		{"1=12:00:00.05 2=12:00:00.40", "1 2", "0s 350ms", "2025-03-01 12:00:00.05"},
		{"1=12:00:00 2=12:00:00", "1 2", "", ""},
		{"1=12:00:00 2 3 4=12:00:09 5", "1 2 3 4 5", "", ""},
	} {
		dir, want := folder(t, c.pictures)
		s, err := List(dir)
		var paths []string
		var numbers []int
		for _, file := range s.Files {
			paths, numbers = append(paths, file.Path), append(numbers, file.Number)
		}
		got := fmt.Sprint(numbers, s.Times, clockOf(s.Start))
		if err != nil || !slices.Equal(paths, want) || got != fmt.Sprintf("[%s] [%s]%s", c.numbers, c.times, c.start) {
			t.Errorf("%s: got %s, %v, in the right order: %v", c.pictures, got, err, slices.Equal(paths, want))
		}
	}
}

func TestListRefusesTwoCameras(t *testing.T) {
	for _, pictures := range []string{
		"left_1 right_1",
		"cam1_1 cam1_2 cam2_1 cam2_2",
		"left_20250301_120000 right_20250301_120000 left_20250301_120001",
		"cam1_20250301_120000 cam2_20250301_120000 cam1_20250301_120001 cam2_20250301_120001",
	} {
		dir, _ := folder(t, pictures)
		if _, err := List(dir); err == nil || !strings.Contains(err.Error(), "are both picture") {
			t.Errorf("%s: got %v", pictures, err)
		}
	}
}

func TestInName(t *testing.T) {
	for name, want := range map[string]string{
		"VID_20250301_183000.mp4":                     "2025-03-01 18:30:00",
		"ch01_20250301183000_20250301190000.dav":      "2025-03-01 18:30:00",
		"Screen Recording 2025-03-01 at 18.30.00.mov": "2025-03-01 18:30:00",
		"vlc-record-2025-03-01-18h30m00s-gate.mp4":    "2025-03-01 18:30:00",
		"2025-03-01T18:30:00Z.mkv":                    "2025-03-01 18:30:00",
		"20250301_183000/gate.mp4":                    "",
		"20250301_0001.mp4":                           "",
		"20251301_183000.mp4":                         "",
		"9920250301183000.mp4":                        "",
		"19700101_000012.mp4":                         "",
	} {
		if got := clockOf(InName(name)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
