// Package exact is robust PCA on video as the papers have it. Consecutive grey
// frames are the columns of a matrix, a solver splits that into L + S, L is the
// background, and one rule turns S into a mask. Masks never feed back.
package exact

import (
	"context"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/decompose"
	"github.com/bgsplit/bgsplit/frames/window"
	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/store/state"
)

// Options say how windows are made and split.
type Options struct {
	Solver decompose.Options
	// Frames is the most that a window holds.
	Frames int
	// Align is "auto", "on" or "off".
	Align       string
	Sensitivity float64
}

// A Window is the latest frames of a video.
type Window struct {
	options       Options
	width, height int
	frames        *window.Window
}

// NewWindow returns an empty one, for pictures of a size.
func NewWindow(width, height int, options Options) *Window {
	if options.Solver.Method == "decolor" {
		options.Solver.FrameWidth = width
	}
	return &Window{options, width, height, window.New(width*height, 0, options.Frames)}
}

// Add takes a frame in place of the oldest, or of the one with its index.
func (w *Window) Add(index int, frame *picture.Picture) {
	for c, values := range w.frames.Add(index).Values {
		picture.ToBytes(values, frame.Planes[c], 1, picture.Zero[c])
	}
}

// Inherit takes the frames of another window.
func (w *Window) Inherit(other *window.Window) {
	for _, column := range other.Columns {
		for c, values := range w.frames.Add(column.Index).Values {
			copy(values, column.Values[c])
		}
	}
}

// Renumber counts the frames from another one.
func (w *Window) Renumber(first int) { background.RenumberWindow(w.frames, first) }

// Archive lists the frames.
func (w *Window) Archive(a *state.Archive) {
	background.ArchiveWindow(a, w.frames, 0, w.options.Frames)
}

func (w *Window) each(do func(worker, j int)) {
	parallel.For(w.options.Solver.Threads, len(w.frames.Columns), do)
}

// Split decomposes the window. If the camera has moved, it alternates as RASL
// does: the frames are aligned to the background, which is then found again.
func (w *Window) Split(ctx context.Context) (*Split, error) {
	count := len(w.frames.Columns)
	s := &Split{window: w, poses: slices.Repeat([]align.Pose{align.Rest}, count)}
	if w.options.Align != "off" {
		reference := picture.New(w.width, w.height)
		w.load(reference, count/2)
		s.follow(align.NewTemplate(reference))
	}
	if err := s.solve(ctx); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.poses, func(p align.Pose) bool { return p != align.Rest }) {
		return s, nil
	}
	reference := picture.New(w.width, w.height)
	s.light(count / 2).Render(reference)
	s.follow(align.NewTemplate(reference))
	return s, s.solve(ctx)
}

// load sets a picture to column j.
func (w *Window) load(dst *picture.Picture, j int) {
	for c, values := range w.frames.Columns[j].Values {
		picture.FromBytes(dst.Planes[c], values, picture.Zero[c])
	}
}

// follow finds each frame's pose, going both ways from the middle one.
func (s *Split) follow(template *align.Template) {
	w, middle := s.window, len(s.poses)/2
	parallel.For(w.options.Solver.Threads, 2, func(_, later int) {
		var search align.Search
		frame, near := picture.New(w.width, w.height), align.Rest
		for j := middle - 1 + later; j >= 0 && j < len(s.poses); j += 2*later - 1 {
			w.load(frame, j)
			near = search.Locate(template, frame, near, w.options.Align == "on").Pose
			s.poses[j] = near
		}
	})
}

// aligned gives one channel of column j in the window's coordinates, with NaN where the frame does not reach.
func (s *Split) aligned(j, channel int) []float32 {
	w := s.window
	plane := make([]float32, w.width*w.height)
	picture.FromBytes(plane, w.frames.Columns[j].Values[channel], picture.Zero[channel])
	if s.poses[j] == align.Rest {
		return plane
	}
	moved, outside := make([]float32, len(plane)), make([]uint8, len(plane))
	s.poses[j].Warp([][]float32{moved}, [][]float32{plane}, outside, w.width)
	for from, to := range picture.Runs(outside) {
		picture.Fill(moved[from:to], float32(math.NaN()))
	}
	return moved
}

func (s *Split) solve(ctx context.Context) error {
	w := s.window
	m := make(decompose.Columns32, len(s.poses))
	w.each(func(_, j int) { m[j] = s.aligned(j, 0) })
	solver := w.options.Solver
	solver.Rank = min(solver.Rank, len(m), len(m[0]))
	result, err := decompose.Solve(ctx, m, solver)
	if err == nil {
		s.keep(result)
	}
	return err
}
