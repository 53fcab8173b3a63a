package frames

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
)

// A fingerprint reads so many blocks, spread evenly.
const blocks, blockSize = 64, 1 << 20

// Fingerprint tells one video file or image folder from another, wherever it
// is kept and whenever it was copied. It covers the size, the pictures' names
// and sizes, and the content: all of it up to 64 MiB, and beyond that 64 MiB
// from all over.
func Fingerprint(path string) (string, error) {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	files, sizes, total := []numbered.File{{Path: path}}, []int64{}, int64(0)
	info, err := os.Stat(path)
	if err != nil {
		return "", inputError(path, errors.Unwrap(err))
	}
	if info.IsDir() {
		if files, err = numbered.Scan(path); err != nil {
			return "", err
		}
	}
	for _, file := range files {
		var size int64 // of a broken link, which reading will report
		if found, err := os.Stat(file.Path); err == nil {
			size = found.Size()
		}
		if sizes, total = append(sizes, size), total+size; info.IsDir() {
			fmt.Fprintln(sum, filepath.Base(file.Path), size)
		}
	}
	stride, start, buffer := max(total/blocks, blockSize), int64(0), make([]byte, 1<<16)
	for i, file := range files {
		end := start + sizes[i]
		for block := start / stride * stride; block < end; block += stride {
			if from, to := max(block, start), min(block+blockSize, end); from < to {
				copyRange(sum, file.Path, from-start, to-from, buffer)
			}
		}
		start = end
	}
	return fmt.Sprintf("%d-%08x", total, sum.Sum32()), nil
}

// copyRange copies what can be read. The rest is for the decoder to report.
func copyRange(w io.Writer, path string, from, length int64, buffer []byte) {
	if file, err := os.Open(path); err == nil {
		_, _ = io.CopyBuffer(w, io.NewSectionReader(file, from, length), buffer)
		file.Close()
	}
}
