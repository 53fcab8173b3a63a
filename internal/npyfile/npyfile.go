// Package npyfile reads and writes matrices as NumPy .npy files.
package npyfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unsafe"

	"codeberg.org/sbinet/npyio/npy"
	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
)

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// byteOrder is a dtype's mark for whether it is big-endian.
var byteOrder = map[bool]string{false: "<", true: ">"}

// formats gives the size and the reader of each dtype. Those that fit a float32 are kept in one.
var formats = map[string]struct {
	size int
	view func(data []byte, lines, length int) mat.Matrix
}{
	"i1": {1, narrow[int8]}, "u1": {1, narrow[uint8]},
	"i2": {2, narrow[int16]}, "u2": {2, narrow[uint16]},
	"i4": {4, wide[int32]}, "u4": {4, wide[uint32]}, "f4": {4, narrow[float32]},
	"i8": {8, wide[int64]}, "u8": {8, wide[uint64]}, "f8": {8, wide[float64]},
}

// Read returns the two-dimensional array of floats or integers in a file.
func Read(path string) (mat.Matrix, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func decode(data []byte) (mat.Matrix, error) {
	if bytes.HasPrefix(data, []byte("PK")) {
		return nil, errors.New("this is an .npz archive: save the one matrix with numpy.save")
	}
	rest := bytes.NewReader(data)
	r, ok := readHeader(rest)
	if !ok {
		return nil, errors.New("not a NumPy .npy file, or its header is damaged")
	}
	header := r.Header.Descr
	format, ok := formats[strings.Trim(header.Type, "'<>|=")]
	switch shape := header.Shape; {
	case !ok:
		return nil, fmt.Errorf("the dtype is %s: it must be float32, float64 or an integer", header.Type)
	case len(shape) != 2:
		return nil, fmt.Errorf("the shape is %v: a matrix has 2 dimensions, not %d", shape, len(shape))
	case min(shape[0], shape[1]) <= 0:
		return nil, fmt.Errorf("the matrix is empty: %d x %d", shape[0], shape[1])
	case rest.Len()/format.size/shape[0] < shape[1]:
		return nil, fmt.Errorf("the file ends early: %d bytes cannot hold a %d x %d matrix", rest.Len(), shape[0], shape[1])
	}
	// At the start of the buffer the values are aligned.
	rows, cols := header.Shape[0], header.Shape[1]
	data = data[:copy(data, data[len(data)-rest.Len():][:rows*cols*format.size])]
	if strings.Contains(header.Type, byteOrder[!cpu.IsBigEndian]) {
		for value := range slices.Chunk(data, format.size) {
			slices.Reverse(value)
		}
	}
	if header.Fortran {
		return format.view(data, cols, rows).T(), nil
	}
	return format.view(data, rows, cols), nil
}

// readHeader contains npy's panics on a malformed header.
func readHeader(rest *bytes.Reader) (r *npy.Reader, ok bool) {
	defer func() { _ = recover() }()
	r, err := npy.NewReader(rest)
	return r, err == nil
}

func narrow[S number](data []byte, _, length int) mat.Matrix {
	return decompose.Columns32(slices.Collect(slices.Chunk(values[float32, S](data), length))).T()
}

func wide[S number](data []byte, lines, length int) mat.Matrix {
	return mat.NewDense(lines, length, values[float64, S](data))
}

// values uses the data in place if it can. npy's own reader and writer take one
// value at a time, and longer than the solve.
func values[T, S number](data []byte) []T {
	stored := reinterpret[S](data)
	if same, ok := any(stored).([]T); ok {
		return same
	}
	converted := make([]T, len(stored))
	for i, x := range stored {
		converted[i] = T(x)
	}
	return converted
}

func reinterpret[T, S number](s []S) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(T(0)))
}

// Write stores a matrix that is not a slice of a wider one, as float64.
func Write(w io.Writer, m *mat.Dense) error {
	const start, length = "\x93NUMPY\x01\x00\x76\x00", 0x76 // the values begin at byte 128
	raw := m.RawMatrix()
	header := fmt.Sprintf("{'descr': '%sf8', 'fortran_order': False, 'shape': (%d, %d), }", byteOrder[cpu.IsBigEndian], raw.Rows, raw.Cols)
	_, err := io.Copy(w, io.MultiReader(
		strings.NewReader(fmt.Sprintf("%s%-*s\n", start, length-1, header)), bytes.NewReader(reinterpret[byte](raw.Data))))
	return err
}
