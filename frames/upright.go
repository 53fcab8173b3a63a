package frames

import (
	"gocv.io/x/gocv"

	"github.com/bgsplit/bgsplit/internal/video/cv"
	"github.com/bgsplit/bgsplit/internal/video/libav"
)

// An upright turns stored pictures the way a player shows them.
type upright struct {
	width, height int // as stored
	turn          libav.Orientation
	stored        []byte // a picture before it is transposed
}

// newUpright refuses a size past the limits.
func newUpright(width, height int, turn libav.Orientation) (upright, error) {
	u, err := upright{width: width, height: height, turn: turn}, checkSize(width, height)
	if turn.Transpose && err == nil {
		u.stored = make([]byte, 3*width*height)
	}
	return u, err
}

func (u upright) size() (width, height int) {
	if u.turn.Transpose {
		return u.height, u.width
	}
	return u.width, u.height
}

func (u upright) load(pix []byte, retrieve func([]byte) error) error {
	stored := pix
	if u.turn.Transpose {
		stored = u.stored
	}
	if err := retrieve(stored); err != nil || u.turn == (libav.Orientation{}) {
		return err
	}
	width, height := u.size()
	return cv.WithBGR(pix, width, height, func(shown *gocv.Mat) (err error) {
		if u.turn.Transpose {
			err = cv.WithBGR(stored, u.width, u.height, func(m *gocv.Mat) error { return gocv.Transpose(*m, shown) })
		}
		if u.turn.FlipX && err == nil {
			err = gocv.Flip(*shown, shown, 1)
		}
		if u.turn.FlipY && err == nil {
			err = gocv.Flip(*shown, shown, 0)
		}
		return err
	})
}
