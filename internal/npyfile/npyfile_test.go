package npyfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

// file lays out an array as numpy.save does.
func file(dtype, fortran, shape string, values any) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }  \n", dtype, fortran, shape)
	data := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	var order binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	data, _ = binary.Append(data, order, values)
	return data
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
	} {
		if got, err := decode(data); err != nil || !mat.Equal(got, want) {
			t.Errorf("%q: got %v, %v", data, got, err)
		}
	}
}

func TestAnotherReaderOpensWhatIsWritten(t *testing.T) {
	want := mat.NewDense(2, 3, []float64{1, -2, 3e-300, 4, 5, 6})
	var stored bytes.Buffer
	var got mat.Dense
	if err := cmp.Or(Write(&stored, want), npy.Read(&stored, &got)); err != nil || !mat.Equal(&got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a NumPy":   []byte("1,2\n3,4\n"),
		"damaged":       []byte("\x93NUMPY\x01\x00\x03\x00abc"),
		"npz":           []byte("PK\x03\x04"),
		"dtype is '<c8": file("<c8", "False", "(1, 1)", []float32{1, 2}),
		"not 1":         file("<f8", "False", "(2,)", []float64{1, 2}),
		"not 3":         file("<f8", "False", "(1, 1, 2)", []float64{1, 2}),
		"empty: 0 x 3":  file("<f8", "False", "(0, 3)", []float64{}),
		"ends early":    file("<f8", "False", "(2, 2)", []float64{1, 2, 3}),
		"cannot hold":   file("<f8", "False", "(4294967296, 4294967296)", []float64{1}),
	} {
		if _, err := decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
