package frames

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/bgsplit/bgsplit/internal/numbered"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// aheadBytes bounds the pictures that are being decoded before they are asked for.
const aheadBytes = 64 << 20

// A folder yields its pictures at a steady rate, whatever their numbers.
type folder struct {
	files    []numbered.File
	info     Info
	onDamage func(Damage)
	levels   func() levels
	next     int            // the index of the next file
	ahead    []chan picture // files[next:], as far as they are being decoded
	reading  bool           // the last call was Read, not Skip
	spare    [][]byte
}

func openFolder(dir string, options Options) (Source, error) {
	files, err := numbered.List(dir)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder has no numbered pictures, such as in000001.jpg", dir)
	}
	f := &folder{files: files, onDamage: options.OnDamage, levels: sync.OnceValue(func() levels { return findLevels(files) })}
	for _, file := range files {
		first := loadPicture(file.Path, nil, f.levels)
		if first.err == nil {
			f.info = Info{Width: first.width, Height: first.height, FPS: options.FPS, Count: len(files)}
			return f, nil
		}
		if err = fmt.Errorf("%s: %w", file.Path, first.err); errors.Is(err, errTooLarge) {
			break
		}
	}
	return nil, err
}

func (f *folder) Info() Info { return f.info }

// Read passes over pictures that are unreadable or of another size.
func (f *folder) Read(dst *Frame) error {
	for f.next < len(f.files) {
		f.decodeAhead()
		file, at := f.files[f.next], time.Duration(float64(f.next)*float64(time.Second)/f.info.FPS)
		got := f.take()
		f.reading = true
		if got.err == nil && (got.width != f.info.Width || got.height != f.info.Height) {
			got.err = fmt.Errorf("it is %dx%d, not %dx%d", got.width, got.height, f.info.Width, f.info.Height)
		}
		if got.err != nil {
			f.onDamage(Damage{file.Number, at, fmt.Sprintf("%s is left out: %v", filepath.Base(file.Path), got.err)})
			continue
		}
		dst.reset(f.info, file.Number, at)
		copy(dst.Pix, got.pix)
		return nil
	}
	return io.EOF
}

// decodeAhead starts on the next picture and, if the caller is reading them
// all, on some that follow.
func (f *folder) decodeAhead() {
	depth := 1
	if f.reading {
		depth = max(1, min(parallel.Workers(0), aheadBytes/(3*f.info.Width*f.info.Height)))
	}
	for len(f.ahead) < min(depth, len(f.files)-f.next) {
		var pix []byte
		if n := len(f.spare); n > 0 {
			pix, f.spare = f.spare[n-1], f.spare[:n-1]
		}
		path, done := f.files[f.next+len(f.ahead)].Path, make(chan picture, 1)
		go func() { done <- loadPicture(path, pix, f.levels) }()
		f.ahead = append(f.ahead, done)
	}
}

// take returns the next picture, whose pixels last until decodeAhead is called.
func (f *folder) take() picture {
	got := <-f.ahead[0]
	f.ahead, f.spare = f.ahead[1:], append(f.spare, got.pix)
	f.next++
	return got
}

func (f *folder) Skip() error {
	f.reading = false
	switch {
	case f.next == len(f.files):
		return io.EOF
	case len(f.ahead) > 0:
		f.take()
	default:
		f.next++
	}
	return nil
}

func (f *folder) Close() error {
	for len(f.ahead) > 0 {
		f.take()
	}
	return nil
}
