package bench

import (
	"cmp"
	"context"
	"fmt"

	"github.com/bgsplit/bgsplit/frames"
)

// A reader gives a video's frames by their index. To go back it starts again,
// as seeking in video is not exact.
type reader struct {
	ctx  context.Context
	path string

	source frames.Source
	next   int
	last   frames.Frame
	damage error
}

// frame is valid until the next call. Damage is an error, since after a lost
// frame the rest would meet other frames' truth.
func (r *reader) frame(index int) (_ *frames.Frame, err error) {
	if r.source == nil || index < r.next {
		r.Close()
		onDamage := func(d frames.Damage) { r.damage = cmp.Or(r.damage, fmt.Errorf("%s is damaged %s", r.path, d)) }
		source, err := frames.Open(r.path, frames.Options{OnDamage: onDamage})
		if err != nil {
			return nil, err
		}
		r.source = source
	}
	for ; r.next <= index && err == nil; r.next++ {
		if r.next < index {
			err = r.source.Skip()
		} else {
			err = r.source.Read(&r.last)
		}
		err = cmp.Or(r.ctx.Err(), r.damage, err)
	}
	return &r.last, err
}

func (r *reader) Close() {
	if r.source != nil {
		r.source.Close()
	}
	r.source, r.next = nil, 0
}
