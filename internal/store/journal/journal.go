// Package journal keeps records in a file that only grows, so that work can be
// taken up again from any length that was synced.
package journal

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"path/filepath"
)

// A record's header is its length and its checksum.
const headerSize = 8

// A Journal is open for appending. After one error every call fails.
type Journal struct {
	file         *os.File
	buffer       *bufio.Writer
	size, synced int64
	// syncErr is kept because the system reports a lost write only once: a
	// second fsync would succeed without the data.
	syncErr error
}

// Open keeps the first size bytes of a journal; 0 starts a new one.
func Open(path string, size int64) (*Journal, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	// Damage must show now, and not at the end of hours of work.
	for _, err := range Read(path, size) {
		if err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := file.Truncate(size); err != nil {
		return nil, cmp.Or(err, file.Close())
	}
	// With O_APPEND, a run that has lost its lock would add to its successor's records.
	if _, err := file.Seek(size, io.SeekStart); err != nil {
		return nil, cmp.Or(err, file.Close())
	}
	return &Journal{file: file, buffer: bufio.NewWriterSize(file, 1<<16), size: size, synced: size}, nil
}

// Append adds a record.
func (j *Journal) Append(record []byte) error {
	header := binary.LittleEndian.AppendUint32(j.buffer.AvailableBuffer(), uint32(len(record)))
	_, _ = j.buffer.Write(binary.LittleEndian.AppendUint32(header, checksum(record))) // an error stays in the buffer
	_, err := j.buffer.Write(record)
	j.size += int64(headerSize + len(record))
	return cmp.Or(j.syncErr, err)
}

// checksum starts from 1, or a stretch of zeros would pass for empty records.
func checksum(record []byte) uint32 { return crc32.Update(1, crc32.IEEETable, record) }

// Size is the length of the records so far.
func (j *Journal) Size() int64 { return j.size }

// Sync puts the records so far on the disk.
func (j *Journal) Sync() error {
	if err := cmp.Or(j.syncErr, j.buffer.Flush()); err != nil || j.synced == j.size {
		return err
	}
	if j.syncErr = j.file.Sync(); j.syncErr == nil {
		j.synced = j.size
	}
	return j.syncErr
}

// Close hands the records to the system, after which Records can read them.
func (j *Journal) Close() error { return cmp.Or(j.syncErr, j.buffer.Flush(), j.file.Close()) }

// Records reads a closed journal.
func (j *Journal) Records() iter.Seq2[[]byte, error] { return Read(j.file.Name(), j.size) }

// Read yields the records in a journal's first size bytes, each valid until the
// next. An error comes last.
func Read(path string, size int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if size == 0 {
			return
		}
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		if info, err := file.Stat(); err != nil || info.Size() < size || !scan(bufio.NewReaderSize(file, 1<<16), size, yield) {
			yield(nil, fmt.Errorf("%s is damaged", path))
		}
	}
}

func scan(r io.Reader, left int64, yield func([]byte, error) bool) (sound bool) {
	var header [headerSize]byte
	var record []byte
	for left != 0 {
		_, err := io.ReadFull(r, header[:])
		length := int64(binary.LittleEndian.Uint32(header[:]))
		if left -= headerSize + length; err != nil || left < 0 {
			return false
		}
		record = append(record[:0], make([]byte, length)...)
		if _, err := io.ReadFull(r, record); err != nil || checksum(record) != binary.LittleEndian.Uint32(header[4:]) {
			return false
		}
		if !yield(record, nil) {
			break
		}
	}
	return true
}

// Decode turns records into values, and stops at the first error.
func Decode[T any](records iter.Seq2[[]byte, error], decode func([]byte, *T) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for record, err := range records {
			var value T
			if err == nil {
				err = decode(record, &value)
			}
			if !yield(value, err) || err != nil {
				return
			}
		}
	}
}
