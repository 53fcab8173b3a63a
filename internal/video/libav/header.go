package libav

import (
	"encoding/binary"
	"errors"
	"os"
)

// A header is the first bytes of a file, which explain two faults that FFmpeg
// does not name.
type header struct {
	start [12]byte
	size  int64
}

func readHeader(path string) (header, error) {
	file, err := os.Open(path)
	if err != nil {
		return header{}, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return header{}, errors.Unwrap(err)
	}
	h := header{size: info.Size()}
	if n, _ := file.Read(h.start[:]); n == 0 {
		return h, errors.New("the file is empty")
	}
	return h, nil
}

func (h header) isMP4() bool { return string(h.start[4:8]) == "ftyp" }

// isCutAVI reports a file shorter than it says. One written to a pipe cannot
// know its length, and gives the largest.
func (h header) isCutAVI() bool {
	stated := binary.LittleEndian.Uint32(h.start[4:])
	return string(h.start[:4]) == "RIFF" && stated != 1<<32-1 && int64(stated) > h.size
}
