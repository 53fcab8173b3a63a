package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/bgsplit/bgsplit/internal/store/output"
	"github.com/bgsplit/bgsplit/pipeline/subtract"
)

// A subtractor keeps its last result, as OpenCV's do.
type subtractor struct {
	mutex   sync.Mutex
	options subtract.Options
	engine  *subtract.Subtractor
	last    *subtract.Result
	shape   []int // of the last result's background
}

func newSubtractor(keywords string) (s *subtractor, err error) {
	var options subtractorOptions
	if err := readOptions(keywords, &options); err != nil {
		return nil, err
	}
	s = &subtractor{options: options.join()}
	s.engine, err = subtract.New(s.options)
	return s, err
}

func (s *subtractor) prime(frames []array) error {
	images, err := imagesOf(frames)
	if err != nil {
		return err
	}
	return s.engine.Prime(context.Background(), images)
}

// apply gives OpenCV's two extreme learning rates their meaning: 0 learns
// nothing from the frames, and 1 starts afresh. The first frame's time is NaN if unknown.
func (s *subtractor) apply(frames, masks []array, learningRate, seconds float64) error {
	images, err := imagesOf(frames)
	if err != nil || len(images) == 0 {
		return err
	}
	if !math.IsNaN(seconds) {
		images[0] = subtract.Timed{Image: images[0], Time: duration(seconds)}
	}
	engine := s.engine
	if learningRate >= 1 {
		if engine, err = subtract.New(s.options); err != nil {
			return err
		}
	}
	engine.SetFrozen(s.options.Freeze || learningRate == 0)
	done := 0
	return engine.ApplyFunc(context.Background(), images, func(results []*subtract.Result) {
		for _, result := range results {
			result.DrawMask(masks[done].bytes())
			s.keep(result, frames[done])
			done++
		}
		s.engine = engine
	})
}

func (s *subtractor) keep(result *subtract.Result, frame array) {
	s.last, s.shape = result, frame.shape[:2:2]
	if frame.size() > frame.shape[0]*frame.shape[1] {
		s.shape = append(s.shape, 3)
	}
}

func (s *subtractor) background(dst array) error {
	pix, size := dst.bytes(), s.last.Bounds().Size()
	switch len(pix) {
	case 3 * size.X * size.Y:
		s.last.DrawBackground(pix)
	case size.X * size.Y:
		for i, bgr := 0, s.last.Background().Pix; i < len(pix); i++ {
			pix[i] = bgr[3*i+1]
		}
	default:
		return errors.New("another thread has changed the frames' size")
	}
	return nil
}

// objects gives the rows of OpenCV's connectedComponentsWithStats.
func (s *subtractor) objects() [][5]int {
	rows := [][5]int{}
	for _, o := range s.last.Objects() {
		rows = append(rows, [5]int{o.Box.Min.X, o.Box.Min.Y, o.Box.Dx(), o.Box.Dy(), o.Area})
	}
	return rows
}

func (s *subtractor) save(path string) error { return output.Save(path, s.engine.Save) }

func (s *subtractor) load(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.engine.Load(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
