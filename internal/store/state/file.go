// Package state stores models and checkpoints, in files that name their kind and
// version and that cannot be damaged unnoticed. The layout, with little-endian numbers:
//
//	"bgsplit " KIND "\n"
//	version        4 bytes
//	header length  4 bytes
//	header         JSON
//	payload        as an Archive lists it
//	CRC-32C of all the above, 4 bytes
package state

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

// A Format is a kind of file, and the newest version of it.
type Format struct {
	Kind    string
	Version uint32
}

// Model is the format of a saved background model.
var Model = Format{Kind: "model", Version: 1}

const word = 4

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (f Format) magic() string { return "bgsplit " + f.Kind + "\n" }

// Content returns the function that writes a file's bytes.
func (f Format) Content(header any, payload func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error { return f.write(w, header, payload) }
}

func (f Format) write(w io.Writer, header any, payload func(io.Writer) error) error {
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	summed := io.MultiWriter(w, sum)
	start := binary.LittleEndian.AppendUint32([]byte(f.magic()), f.Version)
	start = binary.LittleEndian.AppendUint32(start, uint32(len(text)))
	if _, err := summed.Write(append(start, text...)); err != nil {
		return err
	}
	if err := payload(summed); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// Load checks the whole file, then fills in header and passes on the payload.
// Its errors name the file.
func (f Format) Load(path string, header any, payload func(io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		err = f.read(file, info.Size(), header, payload)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Read is Load for a file that can only be read from start to end.
func (f Format) Read(r io.Reader, header any, payload func(io.Reader) error) error {
	// Anything else is refused by its first bytes, however long it is.
	whole, err := io.ReadAll(io.LimitReader(r, int64(len(f.magic()))))
	if err == nil && string(whole) == f.magic() {
		whole, err = io.ReadAll(io.MultiReader(bytes.NewReader(whole), r))
	}
	if err != nil {
		return err
	}
	return f.read(bytes.NewReader(whole), int64(len(whole)), header, payload)
}

func (f Format) read(file io.ReaderAt, size int64, header any, payload func(io.Reader) error) error {
	start := make([]byte, len(f.magic())+2*word)
	if _, err := file.ReadAt(start, 0); err != nil || string(start[:len(f.magic())]) != f.magic() {
		return fmt.Errorf("not a bgsplit %s", f.Kind)
	}
	numbers := start[len(f.magic()):]
	version, length := binary.LittleEndian.Uint32(numbers), int64(binary.LittleEndian.Uint32(numbers[word:]))
	if version == 0 || version > f.Version {
		return fmt.Errorf("the %s has version %d, and this release reads up to %d", f.Kind, version, f.Version)
	}
	payloadAt := int64(len(start)) + length
	if payloadAt > size-word || !intact(file, size) ||
		json.NewDecoder(io.NewSectionReader(file, int64(len(start)), length)).Decode(header) != nil {
		return fmt.Errorf("the %s is damaged", f.Kind)
	}
	return payload(bufio.NewReader(io.NewSectionReader(file, payloadAt, size-word-payloadAt)))
}

func intact(file io.ReaderAt, size int64) bool {
	sum, whole := crc32.New(castagnoli), io.NewSectionReader(file, 0, size)
	var stored uint32
	_, err := io.CopyN(sum, whole, size-word)
	return err == nil && binary.Read(whole, binary.LittleEndian, &stored) == nil && stored == sum.Sum32()
}
