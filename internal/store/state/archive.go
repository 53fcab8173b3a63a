package state

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// An Archive writes the values that it is shown, or reads into them. One function
// that lists some state thus serves both ways, and the two cannot disagree. After
// an error it does nothing.
type Archive struct {
	writer io.Writer
	reader io.Reader
	buffer []byte
	err    error
}

// Write stores what list shows.
func Write(w io.Writer, list func(*Archive)) error {
	a := &Archive{writer: w}
	list(a)
	return a.err
}

// Read fills in what list shows.
func Read(r io.Reader, list func(*Archive)) error {
	a := &Archive{reader: r}
	if list(a); errors.Is(a.err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return a.err
}

// Reading reports whether values are being read, and all so far were sound.
func (a *Archive) Reading() bool { return a.reader != nil && a.err == nil }

// Failed reports whether there has been an error.
func (a *Archive) Failed() bool { return a.err != nil }

// Require fails the archive unless a condition holds.
func (a *Archive) Require(condition bool, format string, args ...any) {
	if !condition && a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
}

// Bytes stores slices whose lengths the reader knows.
func (a *Archive) Bytes(planes ...[]byte) {
	for _, plane := range planes {
		switch {
		case a.err != nil:
		case a.reader != nil:
			_, a.err = io.ReadFull(a.reader, plane)
		default:
			_, a.err = a.writer.Write(plane)
		}
	}
}

// Floats stores slices of finite numbers whose lengths the reader knows.
func (a *Archive) Floats(planes ...[]float32) {
	for _, plane := range planes {
		a.buffer = slices.Grow(a.buffer[:0], 4*len(plane))[:4*len(plane)]
		raw := a.buffer
		if a.writer != nil {
			for i, value := range plane {
				binary.LittleEndian.PutUint32(raw[4*i:], math.Float32bits(value))
			}
		}
		if a.Bytes(raw); a.Reading() {
			sound := true
			for i := range plane {
				plane[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
				sound = sound && plane[i]-plane[i] == 0
			}
			a.Require(sound, "it holds a number that is not finite")
		}
	}
}

// Values stores what each pointer points to, which has a fixed size.
func (a *Archive) Values(pointers ...any) {
	for _, pointer := range pointers {
		switch {
		case a.err != nil:
		case a.reader != nil:
			a.err = binary.Read(a.reader, binary.LittleEndian, pointer)
		default:
			a.err = binary.Write(a.writer, binary.LittleEndian, pointer)
		}
	}
}

// Int stores a number, and gives it back, or the one read. That is from low to
// high even after an error.
func (a *Archive) Int(name string, value, low, high int) int {
	wide := int64(value)
	a.Values(&wide)
	a.Require(int64(low) <= wide && wide <= int64(high), "its %s is %d, outside %d to %d", name, wide, low, high)
	return min(max(int(wide), low), high)
}
