// Package npyfile reads and writes matrices and frames as NumPy .npy files.
package npyfile

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/mat"

	"github.com/bgsplit/bgsplit/decompose"
)

type number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// byteOrder is a dtype's mark for whether it is big-endian.
var byteOrder = map[bool]string{false: "<", true: ">"}

// A format is how a dtype is read.
type format struct {
	size, held int // a value's bytes in the file, and in memory
	view       func(data []byte, lines, length int) mat.Matrix
}

// formats keeps the dtypes that fit a float32 in one.
var formats = map[string]format{
	"i1": {1, 4, narrow[int8]}, "u1": {1, 4, narrow[uint8]},
	"i2": {2, 4, narrow[int16]}, "u2": {2, 4, narrow[uint16]},
	"i4": {4, 8, wide[int32]}, "u4": {4, 8, wide[uint32]}, "f4": {4, 4, narrow[float32]},
	"i8": {8, 8, wide[int64]}, "u8": {8, 8, wide[uint64]}, "f8": {8, 8, wide[float64]},
}

// A File is an array whose header has been read. It is a matrix, or frames of
// the shape (frames, height, width), each of which is a column of the matrix.
type File struct {
	header
	file *os.File
}

// Open reads no values, so that the caller can first see whether they fit in memory.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if f.header, err = readHeader(file); err == nil {
		err = f.check()
	}
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

func (f *File) check() error {
	size := f.format().size
	switch {
	case size == 0:
		return fmt.Errorf("the dtype is %s: it must be float32, float64 or an integer", f.dtype)
	case len(f.shape) != 2 && len(f.shape) != 3:
		return fmt.Errorf("the shape is %v: a matrix has 2 dimensions and frames have 3, not %d", f.shape, len(f.shape))
	case slices.Min(f.shape) == 0:
		return fmt.Errorf("the array is empty: its shape is %v", f.shape)
	}
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	stored := int64(math.MaxInt64 / 16) // a pipe has no length, but Memory must not overflow
	if info.Mode().IsRegular() {
		stored = info.Size() - int64(f.length)
	}
	room := stored / int64(size)
	for _, side := range f.shape {
		room /= int64(side)
	}
	if room == 0 {
		return fmt.Errorf("the file ends early: %d bytes cannot hold an array of shape %v", stored, f.shape)
	}
	return nil
}

func (f *File) format() format { return formats[strings.TrimLeft(f.dtype, "<>|=")] }

// Close closes the file. A matrix that was read stays valid.
func (f *File) Close() error { return f.file.Close() }

// Shape is the array's sides, as NumPy gives them.
func (f *File) Shape() []int { return f.shape }

// Dims is the shape of the matrix.
func (f *File) Dims() (rows, cols int) {
	if len(f.shape) == 3 {
		return f.shape[1] * f.shape[2], f.shape[0]
	}
	return f.shape[0], f.shape[1]
}

// Memory is the number of bytes that the matrix takes once it is read.
func (f *File) Memory() int64 {
	rows, cols := f.Dims()
	return int64(rows) * int64(cols) * int64(f.format().held)
}

// Matrix reads the values.
func (f *File) Matrix() (mat.Matrix, error) {
	format := f.format()
	rows, cols := f.Dims()
	data := make([]byte, rows*cols*format.size)
	if _, err := io.ReadFull(f.file, data); err != nil {
		return nil, fmt.Errorf("%s: reading the values: %w", f.file.Name(), err)
	}
	if strings.HasPrefix(f.dtype, byteOrder[!cpu.IsBigEndian]) {
		for value := range slices.Chunk(data, format.size) {
			slices.Reverse(value)
		}
	}
	switch frames := len(f.shape) == 3; {
	case frames && f.fortran:
		return format.view(rowByRow(data, f.shape[1], f.shape[2]), rows, cols), nil
	case frames || f.fortran:
		return format.view(data, cols, rows).T(), nil
	}
	return format.view(data, rows, cols), nil
}

// rowByRow reorders pixels that are stored column by column.
func rowByRow(data []byte, height, width int) []byte {
	ordered, size := make([]byte, 0, len(data)), len(data)/height/width
	for y := range height {
		for x := range width {
			ordered = append(ordered, data[(x*height+y)*size:][:size]...)
		}
	}
	return ordered
}

// Read returns the matrix in a file, however large.
func Read(path string) (mat.Matrix, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Matrix()
}

func narrow[S number](data []byte, _, length int) mat.Matrix {
	return decompose.Columns32(slices.Collect(slices.Chunk(values[float32, S](data), length))).T()
}

func wide[S number](data []byte, lines, length int) mat.Matrix {
	return mat.NewDense(lines, length, values[float64, S](data))
}

// values uses the data in place if it can. npyio's reader and writer take one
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

// Write stores a matrix that is not a slice of a wider one, as float64. The
// shape is its own, or that of the frames that are its columns.
func Write(w io.Writer, m *mat.Dense, shape []int) error {
	if err := writeHeader(w, byteOrder[cpu.IsBigEndian]+"f8", shape); err != nil {
		return err
	}
	if len(shape) == 2 {
		_, err := w.Write(reinterpret[byte](m.RawMatrix().Data))
		return err
	}
	frame := make([]float64, m.RawMatrix().Rows)
	for j := range shape[0] {
		if _, err := w.Write(reinterpret[byte](mat.Col(frame, j, m))); err != nil {
			return err
		}
	}
	return nil
}
