package report

import (
	"image"

	"github.com/bgsplit/bgsplit/internal/sink/page"
)

const (
	thumbnailSide  = 400
	closeUpSide    = 120
	backgroundSide = 800
	closeUpQuality = 55
	quality        = 75
)

var outline = []byte{255, 255, 0}

// A sampler shrinks part of a frame by reading four of its pixels for each one of the
// result, so a large frame costs no more than a small one.
type sampler struct {
	size    image.Point
	columns [][2]int
	rows    [][2]int // as the index of the row's first pixel
}

func newSampler(frame image.Point, part image.Rectangle, side int) sampler {
	s := sampler{size: page.Fit(part.Size(), side)}
	quarters := func(i, from, to int) (int, int) { return (4*i + 1) * from / (4 * to), (4*i + 3) * from / (4 * to) }
	for x := range s.size.X {
		left, right := quarters(x, part.Dx(), s.size.X)
		s.columns = append(s.columns, [2]int{part.Min.X + left, part.Min.X + right})
	}
	for y := range s.size.Y {
		top, bottom := quarters(y, part.Dy(), s.size.Y)
		s.rows = append(s.rows, [2]int{(part.Min.Y + top) * frame.X, (part.Min.Y + bottom) * frame.X})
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

// outlined draws the edge of the mask, one pixel to each side of it.
func (s sampler) outlined(bgr, mask []byte) *image.RGBA {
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
	return picture
}

// A Thumbnail is two small copies of a frame with its mask outlined: all of it,
// and a close-up for a page with too many events for that. They are encoded
// only when asked for, as most give way to a better frame first.
type Thumbnail struct {
	whole, closeUp *image.RGBA
	Whole, CloseUp []byte // JPEG files, once encoded
}

// NewThumbnail draws a frame of blue, green and red bytes for the event of the
// given number, whose largest object is subject.
func NewThumbnail(number int, bgr, mask []byte, frame image.Point, subject image.Rectangle) (t Thumbnail) {
	if number <= mostWhole {
		t.whole = newSampler(frame, image.Rectangle{Max: frame}, thumbnailSide).outlined(bgr, mask)
	}
	t.closeUp = newSampler(frame, around(subject, frame), closeUpSide).outlined(bgr, mask)
	return t
}

// around is a part of the frame, of its proportions, that shows subject in its setting.
func around(subject image.Rectangle, frame image.Point) image.Rectangle {
	share := 1.5 * max(float64(subject.Dx())/float64(frame.X), float64(subject.Dy())/float64(frame.Y))
	size := page.Fit(frame, max(int(max(share, 0.2)*float64(max(frame.X, frame.Y))), closeUpSide))
	corner := subject.Min.Add(subject.Max).Sub(size).Div(2)
	corner = image.Pt(min(max(corner.X, 0), frame.X-size.X), min(max(corner.Y, 0), frame.Y-size.Y))
	return image.Rectangle{corner, corner.Add(size)}
}

// Encode sets the files.
func (t *Thumbnail) Encode() {
	if t.whole != nil {
		t.Whole = page.JPEG(t.whole, quality)
	}
	if t.closeUp != nil {
		t.CloseUp = page.JPEG(t.closeUp, closeUpQuality)
	}
	t.whole, t.closeUp = nil, nil
}

// Snapshot returns the JPEG file of a frame, at its full size.
func Snapshot(bgr []byte, frame image.Point) []byte {
	return page.JPEG(newSampler(frame, image.Rectangle{Max: frame}, max(frame.X, frame.Y)).picture(bgr), quality)
}

// Background returns the JPEG file of a background, darkened where watched,
// which may be nil, is 0.
func Background(bgr, watched []byte, frame image.Point) []byte {
	s := newSampler(frame, image.Rectangle{Max: frame}, backgroundSide)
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
