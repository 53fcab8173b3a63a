package state

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"strings"
	"testing"
)

var note = Format{"note", 2}

func seal(t testing.TB, f Format, header int, payload []byte) []byte {
	var file bytes.Buffer
	if err := f.write(&file, header, func(w io.Writer) error { _, err := w.Write(payload); return err }); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func unseal(file []byte) (header int, payload []byte, err error) {
	err = note.read(bytes.NewReader(file), int64(len(file)), &header, func(r io.Reader) (err error) {
		payload, err = io.ReadAll(r)
		return err
	})
	return header, payload, err
}

func TestKindsAndVersions(t *testing.T) {
	for format, want := range map[Format]string{{"note", 3}: "version 3", {"other", 2}: "not a bgsplit note"} {
		if _, _, err := unseal(seal(t, format, 1, nil)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", format, err, want)
		}
	}
	if _, _, err := unseal(seal(t, Format{"note", 1}, 1, nil)); err != nil {
		t.Errorf("an older version: %v", err)
	}
}

func FuzzDamageIsNoticed(f *testing.F) {
	for at := range uint(40) {
		f.Add(7, []byte("some payload"), at, byte(1<<(at%8)))
	}
	f.Fuzz(func(t *testing.T, header int, payload []byte, at uint, flip byte) {
		file := seal(t, note, header, payload)
		if gotHeader, gotPayload, err := unseal(file); err != nil || gotHeader != header || !bytes.Equal(gotPayload, payload) {
			t.Fatalf("got %v, %q, %v", gotHeader, gotPayload, err)
		}
		at %= uint(len(file))
		if _, _, err := unseal(file[:at]); err == nil {
			t.Errorf("a file cut at %d passes", at)
		}
		file[at] ^= flip
		if _, _, err := unseal(file); err == nil && flip != 0 {
			t.Errorf("a change at %d passes", at)
		}
	})
}

// The checksum is made right, so that the fuzzer reaches what lies behind it.
func FuzzAnyContent(f *testing.F) {
	sound := seal(f, note, 7, []byte("payload"))
	f.Add(sound[:len(sound)-word])
	f.Fuzz(func(t *testing.T, content []byte) {
		file := binary.LittleEndian.AppendUint32(bytes.Clone(content), crc32.Checksum(content, castagnoli))
		if _, payload, err := unseal(file); err == nil && !bytes.HasSuffix(content, payload) {
			t.Errorf("the payload %q is not the end of %q", payload, content)
		}
	})
}
