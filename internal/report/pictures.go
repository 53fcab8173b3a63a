package report

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"

	"github.com/bgsplit/bgsplit/internal/page"
)

const (
	thumbnailSide  = 400
	backgroundSide = 800
	quality        = 75
)

var outline = []byte{255, 255, 0}

// A sampler shrinks a frame by reading four of its pixels for each one of the
// result, so a large frame costs no more than a small one.
type sampler struct {
	size    image.Point
	columns [][2]int
	rows    [][2]int // as the index of the row's first pixel
}

func newSampler(frame image.Point, side int) sampler {
	s := sampler{size: page.Fit(frame, side)}
	quarters := func(i, from, to int) (int, int) { return (4*i + 1) * from / (4 * to), (4*i + 3) * from / (4 * to) }
	for x := range s.size.X {
		left, right := quarters(x, frame.X, s.size.X)
		s.columns = append(s.columns, [2]int{left, right})
	}
	for y := range s.size.Y {
		top, bottom := quarters(y, frame.Y, s.size.Y)
		s.rows = append(s.rows, [2]int{top * frame.X, bottom * frame.X})
	}
	return s
}

func (s sampler) picture(bgr []byte) *image.RGBA {
	small := image.NewRGBA(image.Rectangle{Max: s.size})
	dst := small.Pix
	for _, row := range s.rows {
		top, bottom := bgr[3*row[0]:], bgr[3*row[1]:]
		for _, x := range s.columns {
			a, b, c, d := top[3*x[0]:][:3], top[3*x[1]:][:3], bottom[3*x[0]:][:3], bottom[3*x[1]:][:3]
			for k := range 3 {
				dst[2-k] = byte((int(a[k]) + int(b[k]) + int(c[k]) + int(d[k]) + 2) / 4)
			}
			dst[3], dst = 255, dst[4:]
		}
	}
	return small
}

func (s sampler) mask(mask []byte) []byte {
	small := make([]byte, 0, s.size.X*s.size.Y)
	for _, row := range s.rows {
		for _, x := range s.columns {
			small = append(small, mask[row[0]+x[0]]|mask[row[0]+x[1]]|mask[row[1]+x[0]]|mask[row[1]+x[1]])
		}
	}
	return small
}

// A Thumbnail is a small copy of a frame with its mask outlined. It is encoded
// only when asked for, as most give way to a better frame first.
type Thumbnail struct {
	picture *image.RGBA
	File    []byte // set by Encode
	Area    int    // of the objects shown
}

// NewThumbnail draws a frame of blue, green and red bytes.
func NewThumbnail(bgr, mask []byte, frame image.Point, area int) Thumbnail {
	s := newSampler(frame, thumbnailSide)
	picture, inside, width := s.picture(bgr), s.mask(mask), s.size.X
	mark := func(a, b int) {
		copy(picture.Pix[4*a:], outline)
		copy(picture.Pix[4*b:], outline)
	}
	for i := range inside {
		if i >= width && inside[i] != inside[i-width] {
			mark(i, i-width)
		}
		if i > 0 && inside[i] != inside[i-1] && i%width != 0 {
			mark(i, i-1)
		}
	}
	return Thumbnail{picture: picture, Area: area}
}

// Encode returns the JPEG file.
func (t *Thumbnail) Encode() []byte {
	if t.picture != nil {
		t.File, t.picture = page.JPEG(t.picture, quality), nil
	}
	return t.File
}

// Background returns the JPEG file of a background, darkened where watched,
// which may be nil, is 0.
func Background(bgr, watched []byte, frame image.Point) []byte {
	s := newSampler(frame, backgroundSide)
	picture := s.picture(bgr)
	if watched != nil {
		for i, inside := range s.mask(watched) {
			for k := 4 * i; inside == 0 && k < 4*i+3; k++ {
				picture.Pix[k] /= 3
			}
		}
	}
	return page.JPEG(picture, quality)
}

// squeeze shrinks a JPEG file until it has at most the given size.
func squeeze(file []byte, limit int) []byte {
	if len(file) <= limit {
		return file
	}
	picture, err := jpeg.Decode(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	for side := max(picture.Bounds().Dx(), picture.Bounds().Dy()); len(file) > limit && side > 16; {
		side = int(0.9 * float64(side) * math.Sqrt(float64(limit)/float64(len(file))))
		picture = page.Shrink(picture, side)
		file = page.JPEG(picture, quality-15)
	}
	return file
}
