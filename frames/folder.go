package frames

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/bgsplit/bgsplit/internal/dataset/dated"
	"github.com/bgsplit/bgsplit/internal/dataset/numbered"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// aheadBytes bounds the pictures that are being decoded before they are asked for.
const aheadBytes = 64 << 20

// A folder yields its pictures at their own times, or else at a steady rate.
type folder struct {
	files    []numbered.File
	times    []time.Duration // nil for a steady rate
	info     Info
	onDamage func(Damage)
	levels   func() levels
	at       int            // the index of the current file
	ahead    []chan picture // files[at:], as far as they are being decoded
	loaded   bool           // the current file was asked for
	reading  bool           // and so was the one before
	spare    [][]byte
}

func openFolder(dir string, options Options) (reader, error) {
	pictures, err := listPictures(dir, options)
	if err != nil {
		return nil, err
	}
	files := pictures.Files
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder has no numbered pictures, such as in000001.jpg", dir)
	}
	f := &folder{files: files, times: pictures.Times, at: -1, onDamage: options.OnDamage, levels: sync.OnceValue(func() levels { return findLevels(files) })}
	for _, file := range files {
		first := loadPicture(file.Path, nil, f.levels)
		if first.err == nil {
			f.info = Info{Width: first.width, Height: first.height, FPS: cmp.Or(pictures.Rate(), options.FPS), Count: len(files)}
			return f, nil
		}
		if err = fmt.Errorf("%s: %w", file.Path, first.err); errors.Is(err, errTooLarge) {
			break
		}
	}
	return nil, err
}

// listPictures leaves out the pictures' own times if options overrule them.
func listPictures(dir string, options Options) (pictures dated.Sequence, err error) {
	if options.ByNumber {
		pictures.Files, err = numbered.List(dir)
	} else if pictures, err = dated.List(dir); options.fpsGiven {
		pictures = dated.Sequence{Files: pictures.Files}
	}
	return pictures, err
}

func (f *folder) Info() Info { return f.info }

func (f *folder) next() (number int, at time.Duration, err error) {
	if !f.loaded && len(f.ahead) > 0 {
		f.take()
	}
	if f.at+1 == len(f.files) {
		return 0, 0, io.EOF
	}
	f.at, f.reading, f.loaded = f.at+1, f.loaded, false
	return f.files[f.at].Number, f.time(), nil
}

func (f *folder) time() time.Duration {
	if f.times != nil {
		return f.times[f.at]
	}
	return time.Duration(float64(f.at) * float64(time.Second) / f.info.FPS)
}

// load leaves out a picture that is unreadable or of another size.
func (f *folder) load(pix []byte) error {
	f.decodeAhead()
	file, got := f.files[f.at], f.take()
	f.loaded = true
	if got.err == nil && (got.width != f.info.Width || got.height != f.info.Height) {
		got.err = fmt.Errorf("it is %dx%d, not %dx%d", got.width, got.height, f.info.Width, f.info.Height)
	}
	if got.err != nil {
		f.onDamage(Damage{file.Number, f.time(), fmt.Sprintf("%s is left out: %v", filepath.Base(file.Path), got.err)})
		return errLeftOut
	}
	copy(pix, got.pix)
	return nil
}

// decodeAhead starts on the current picture and, if the caller is reading them
// all, on some that follow.
func (f *folder) decodeAhead() {
	depth := 1
	if f.reading {
		depth = max(1, min(parallel.Workers(0), aheadBytes/(3*f.info.Width*f.info.Height)))
	}
	for len(f.ahead) < min(depth, len(f.files)-f.at) {
		var pix []byte
		if n := len(f.spare); n > 0 {
			pix, f.spare = f.spare[n-1], f.spare[:n-1]
		}
		path, done := f.files[f.at+len(f.ahead)].Path, make(chan picture, 1)
		go func() { done <- loadPicture(path, pix, f.levels) }()
		f.ahead = append(f.ahead, done)
	}
}

// take returns the first picture ahead, whose pixels last until decodeAhead is called.
func (f *folder) take() picture {
	got := <-f.ahead[0]
	f.ahead, f.spare = f.ahead[1:], append(f.spare, got.pix)
	return got
}

func (f *folder) Close() error {
	for len(f.ahead) > 0 {
		f.take()
	}
	return nil
}
