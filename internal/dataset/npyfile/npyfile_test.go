package npyfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

// file lays out an array as numpy.save does.
func file(dtype, fortran, shape string, values any) []byte {
	return versioned(1, fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }  \n", dtype, fortran, shape), values)
}

func versioned(version byte, header string, values any) []byte {
	data := binary.LittleEndian.AppendUint16(append([]byte("\x93NUMPY"), version, 0), uint16(len(header)))
	if version > 1 {
		data = append(data, 0, 0)
	}
	data = append(data, header...)
	var order binary.ByteOrder = binary.LittleEndian
	if strings.Contains(header, ">") {
		order = binary.BigEndian
	}
	data, _ = binary.Append(data, order, values)
	return data
}

func decode(t *testing.T, data []byte) (mat.Matrix, error) {
	path := filepath.Join(t.TempDir(), "M.npy")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestEveryLayoutGivesTheSameMatrix(t *testing.T) {
	want := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	for _, data := range [][]byte{
		file("<f8", "False", "(2, 3)", []float64{1, 2, 3, 4, 5, 6}),
		file(">f8", "True", "(2, 3)", []float64{1, 4, 2, 5, 3, 6}),
		file("<f4", "False", "(2, 3)", []float32{1, 2, 3, 4, 5, 6}),
		file("<f4", "True", "(2, 3)", []float32{1, 4, 2, 5, 3, 6}),
		file("|u1", "False", "(2, 3)", []uint8{1, 2, 3, 4, 5, 6}),
		file(">i2", "True", "(2, 3)", []int16{1, 4, 2, 5, 3, 6}),
		file("<i8", "False", "(2, 3)", []int64{1, 2, 3, 4, 5, 6}),
		file("<f8", "False", "(2L, 3L)", []float64{1, 2, 3, 4, 5, 6}),
		versioned(2, "{'descr':'<f8','fortran_order':False,'shape':(2,3)}", []float64{1, 2, 3, 4, 5, 6}),
		versioned(3, "{'shape': (2, 3,), 'fortran_order': True, 'descr': '<i2'}\n", []int16{1, 4, 2, 5, 3, 6}),
		versioned(1, "{ \"fortran_order\" : False ,\n\t\"shape\" : ( 2 , 3 ) , \"descr\" : \">f4\" }\n", []float32{1, 2, 3, 4, 5, 6}),
	} {
		if got, err := decode(t, data); err != nil || !mat.Equal(got, want) {
			t.Errorf("%q: got %v, %v", data, got, err)
		}
	}
}

func TestAnotherReaderOpensWhatIsWritten(t *testing.T) {
	want := mat.NewDense(2, 3, []float64{1, -2, 3e-300, 4, 5, 6})
	var stored bytes.Buffer
	var got mat.Dense
	if err := cmp.Or(Write(&stored, want, []int{2, 3}), npy.Read(&stored, &got)); err != nil || !mat.Equal(&got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestFramesAreColumnsAndComeBackAsFrames(t *testing.T) {
	frames := []float64{1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16}
	want := mat.DenseCopyOf(mat.NewDense(2, 6, frames).T())
	for _, data := range [][]byte{
		file("<f8", "False", "(2, 2, 3)", frames),
		file("|u1", "False", "(2, 2, 3)", []uint8{1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16}),
		file("<i2", "True", "(2, 2, 3)", []int16{1, 11, 4, 14, 2, 12, 5, 15, 3, 13, 6, 16}),
	} {
		if got, err := decode(t, data); err != nil || !mat.Equal(got, want) {
			t.Errorf("%q: got %v, %v", data, got, err)
		}
	}
	var stored bytes.Buffer
	if err := Write(&stored, want, []int{2, 2, 3}); err != nil {
		t.Fatal(err)
	}
	r, err := npy.NewReader(&stored)
	if err != nil {
		t.Fatal(err)
	}
	var got []float64
	if err := r.Read(&got); err != nil || !slices.Equal(got, frames) || !slices.Equal(r.Header.Descr.Shape, []int{2, 2, 3}) || r.Header.Descr.Fortran {
		t.Errorf("got %v, %v, %v", r.Header, got, err)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a NumPy":       []byte("1,2\n3,4\n"),
		"damaged":           []byte("\x93NUMPY\x01\x00\x03\x00abc"),
		"npz":               []byte("PK\x03\x04"),
		"claims 4294967295": []byte("\x93NUMPY\x02\x00\xff\xff\xff\xff{"),
		"version is 4":      versioned(4, "{}", []byte{}),
		"is a record":       versioned(1, "{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (1, 1)}", []float64{1}),
		"dtype is <c8":      file("<c8", "False", "(1, 1)", []float32{1, 2}),
		"not 1":             file("<f8", "False", "(2,)", []float64{1, 2}),
		"not 4":             file("<f8", "False", "(1, 1, 1, 2)", []float64{1, 2}),
		"is empty":          file("<f8", "False", "(0, 3)", []float64{}),
		"ends early":        file("<f8", "False", "(2, 2)", []float64{1, 2, 3}),
		"cannot hold":       file("<f8", "False", "(4294967296, 4294967296)", []float64{1}),
	} {
		if _, err := decode(t, data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
