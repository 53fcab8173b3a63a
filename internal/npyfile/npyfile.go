// Package npyfile reads a matrix from a NumPy .npy file.
package npyfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
)

// formats gives the size and the reader of each dtype. Those that fit a float32 are kept in one.
var formats = map[string]struct {
	size int
	read func(r *npy.Reader, lines, length int) (mat.Matrix, error)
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
	case !header.Fortran:
		return format.read(r, shape[0], shape[1])
	}
	m, err := format.read(r, header.Shape[1], header.Shape[0])
	if err != nil {
		return nil, err
	}
	return m.T(), nil
}

// readHeader contains npy's panics on a malformed header.
func readHeader(rest *bytes.Reader) (r *npy.Reader, ok bool) {
	defer func() { _ = recover() }()
	r, err := npy.NewReader(rest)
	return r, err == nil
}

func narrow[S int8 | uint8 | int16 | uint16 | float32](r *npy.Reader, _, length int) (mat.Matrix, error) {
	values, err := read[float32, S](r)
	return decompose.Columns32(slices.Collect(slices.Chunk(values, length))).T(), err
}

func wide[S int32 | uint32 | int64 | uint64 | float64](r *npy.Reader, lines, length int) (mat.Matrix, error) {
	values, err := read[float64, S](r)
	if err != nil {
		return nil, err
	}
	return mat.NewDense(lines, length, values), nil
}

func read[T float32 | float64, S int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64](r *npy.Reader) ([]T, error) {
	var stored []S
	err := r.Read(&stored)
	if values, ok := any(stored).([]T); ok {
		return values, err
	}
	values := make([]T, len(stored))
	for i, x := range stored {
		values[i] = T(x)
	}
	return values, err
}
