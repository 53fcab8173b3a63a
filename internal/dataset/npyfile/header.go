package npyfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	magic = "\x93NUMPY"
	// maxHeader is the most that version 1 can state. An array of plain numbers needs about 100 bytes.
	maxHeader = 1<<16 - 1
)

var errDamaged = errors.New("not a NumPy .npy file, or its header is damaged")

// A header is the Python dictionary that describes the array. npyio's reader
// takes only numpy.save's own spacing and order, and trusts the stated length.
type header struct {
	dtype   string
	fortran bool
	shape   []int
	length  int // of the file before the values
}

var (
	dtypeEntry   = entry("descr", `['"]([^'"]*)['"]|\[`) // a list describes records
	fortranEntry = entry("fortran_order", `(True|False)`)
	shapeEntry   = entry("shape", `\(((?:\s*\d+L?\s*,?)*)\s*\)`) // Python 2 wrote 3L
	digits       = regexp.MustCompile(`\d+`)
)

func entry(key, value string) *regexp.Regexp {
	return regexp.MustCompile(`[{,]\s*['"]` + key + `['"]\s*:\s*(?:` + value + `)`)
}

func readHeader(r io.Reader) (h header, err error) {
	text, length, err := readDictionary(r)
	if err != nil {
		return h, err
	}
	dtype, fortran, shape := dtypeEntry.FindStringSubmatch(text), fortranEntry.FindStringSubmatch(text), shapeEntry.FindStringSubmatch(text)
	if dtype == nil || fortran == nil || shape == nil {
		return h, errDamaged
	}
	h = header{dtype: dtype[1], fortran: fortran[1] == "True", length: length}
	if strings.HasSuffix(dtype[0], "[") {
		h.dtype = "a record"
	}
	for _, number := range digits.FindAllString(shape[1], -1) {
		side, err := strconv.Atoi(number)
		if err != nil {
			return h, errDamaged
		}
		h.shape = append(h.shape, side)
	}
	return h, nil
}

// readDictionary returns the header's text, and how many bytes it has read.
func readDictionary(r io.Reader) (text string, length int, err error) {
	start := make([]byte, len(magic)+2)
	if _, err := io.ReadFull(r, start); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return "", 0, err
	}
	if bytes.HasPrefix(start, []byte("PK")) {
		return "", 0, errors.New("this is an .npz archive: save the one matrix with numpy.save")
	}
	if !bytes.HasPrefix(start, []byte(magic)) {
		return "", 0, errDamaged
	}
	version := start[len(magic)]
	width, known := map[byte]int{1: 2, 2: 4, 3: 4}[version]
	if !known {
		return "", 0, fmt.Errorf("the .npy version is %d: it must be 1, 2 or 3", version)
	}
	var field [4]byte
	if _, err := io.ReadFull(r, field[:width]); err != nil {
		return "", 0, errDamaged
	}
	size := binary.LittleEndian.Uint32(field[:])
	if size > maxHeader {
		return "", 0, fmt.Errorf("the header claims %d bytes: it must be %d at most", size, maxHeader)
	}
	dictionary := make([]byte, size)
	if _, err := io.ReadFull(r, dictionary); err != nil {
		return "", 0, errDamaged
	}
	return string(dictionary), len(start) + width + len(dictionary), nil
}

// writeHeader writes version 1, padded so that the values are aligned as NumPy's are.
func writeHeader(w io.Writer, dtype string, shape []int) error {
	const start, length = magic + "\x01\x00\x76\x00", 0x76 // the values begin at byte 128
	sides := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, sides)
	_, err := fmt.Fprintf(w, "%s%-*s\n", start, length-1, text)
	return err
}
