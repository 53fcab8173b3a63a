package frames

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"gocv.io/x/gocv"
)

// stackBatchPixels bounds the pages that are decoded together. OpenCV walks from
// the first page at every call, so one page a call would be slow in a long stack.
const stackBatchPixels = 16 << 20

// A stack yields the pages of one TIFF file at a steady rate.
type stack struct {
	path     string
	pages    []tiffPage
	info     Info
	onDamage func(Damage)
	levels   func() levels
	at       int // the index of the current page
	number   int
	decoded  map[int]gocv.Mat // pages that have yet to be asked for
}

func openStack(path string, pages []tiffPage, options Options) (reader, error) {
	s := &stack{path: path, pages: pages, onDamage: options.OnDamage, at: -1, decoded: map[int]gocv.Mat{}}
	s.info = Info{Width: pages[0].width, Height: pages[0].height, FPS: options.FPS, Count: countFrames(pages)}
	s.levels = sync.OnceValue(func() levels {
		return sampleLevels(len(pages), func(index int) (gocv.Mat, error) { return s.page(index, 1) })
	})
	if err := checkSize(s.info.Width, s.info.Height); err != nil {
		return nil, err
	}
	first, err := s.page(0, 1)
	if err != nil {
		return nil, err
	}
	return s, first.Close()
}

func (s *stack) Info() Info { return s.info }

func (s *stack) next() (number int, at time.Duration, err error) {
	s.at = min(s.at+1, len(s.pages))
	for s.at < len(s.pages) && s.at > 0 && s.pages[s.at].thumbnail {
		s.at++
	}
	if s.at == len(s.pages) {
		return 0, 0, io.EOF
	}
	s.number++
	return s.number, s.time(), nil
}

func (s *stack) time() time.Duration {
	return time.Duration(float64(s.number-1) * float64(time.Second) / s.info.FPS)
}

// load leaves out a page that is unreadable or of another size.
func (s *stack) load(pix []byte) error {
	if _, ok := s.decoded[s.at]; !ok {
		s.Close() // the last batch's pages that were skipped
	}
	mat, err := s.page(s.at, max(stackBatchPixels/(s.info.Width*s.info.Height), 1))
	if err == nil {
		err = toPicture(mat, pix, s.levels).err
		mat.Close()
	}
	if err != nil {
		s.onDamage(Damage{s.number, s.time(), fmt.Sprintf("page %d is left out: %v", s.at+1, err)})
		return errLeftOut
	}
	return nil
}

// page returns three channels at the file's own depth, for the caller to close.
// If it must decode, it does so for up to batch pages.
func (s *stack) page(index, batch int) (mat gocv.Mat, err error) {
	switch page := s.pages[index]; {
	case page.width <= 0 || page.height <= 0:
		return mat, errNotPicture
	case s.differs(page):
		return mat, fmt.Errorf("it is %dx%d, not %dx%d", page.width, page.height, s.info.Width, s.info.Height)
	}
	if _, ok := s.decoded[index]; !ok {
		s.decode(index, batch)
	}
	mat, ok := s.decoded[index]
	if !ok {
		return mat, errNotPicture
	}
	delete(s.decoded, index)
	if mat.Channels() == 1 {
		err = gocv.Merge([]gocv.Mat{mat, mat, mat}, &mat)
	}
	if err != nil || mat.Cols() != s.info.Width || mat.Rows() != s.info.Height {
		mat.Close()
		return mat, errNotPicture
	}
	return mat, nil
}

func (s *stack) differs(page tiffPage) bool {
	return page.width != s.info.Width || page.height != s.info.Height
}

// decode stops before a page of another size, which might be past the limits.
func (s *stack) decode(first, most int) {
	run := s.pages[first:min(first+most, len(s.pages))]
	if end := slices.IndexFunc(run, s.differs); end >= 0 {
		run = run[:end]
	}
	for i, mat := range gocv.IMReadMulti_WithParams(s.path, first, len(run), gocv.IMReadAnyDepth|gocv.IMReadAnyColor) {
		s.decoded[first+i] = mat
	}
}

func (s *stack) Close() error {
	for _, mat := range s.decoded {
		mat.Close()
	}
	clear(s.decoded)
	return nil
}
