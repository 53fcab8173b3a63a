package region

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	mostCorners = 10_000
	farthest    = 1e6
)

// A coordinate is in pixels, or in percent of the frame's side.
type coordinate struct {
	value   float64
	percent bool
}

func (c coordinate) pixels(side int) float64 {
	if c.percent {
		return c.value * float64(side) / 100
	}
	return c.value
}

// A polygon is its corners' x and y.
type polygon [][2]coordinate

func isSeparator(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;()[]", r) }

// isPolygon tells corners from the name of a picture.
func isPolygon(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isSeparator(r) && !strings.ContainsRune("0123456789.%+-", r) })
}

// parsePolygon reads pairs of numbers. Two pairs are opposite corners of a rectangle.
func parsePolygon(text string) (polygon, error) {
	fields := strings.FieldsFunc(text, isSeparator)
	switch n := len(fields); {
	case n%2 == 1:
		return nil, fmt.Errorf("it has %d numbers, but each corner needs an x and a y", n)
	case n < 4:
		return nil, errors.New(`it needs two corners of a rectangle or three of a polygon, as in "10,20 200,20 200,150"`)
	case n > 2*mostCorners:
		return nil, fmt.Errorf("it has more than %d corners", mostCorners)
	}
	p := make(polygon, len(fields)/2)
	for i, field := range fields {
		digits, percent := strings.CutSuffix(field, "%")
		value, err := strconv.ParseFloat(digits, 64)
		if err != nil || !(math.Abs(value) <= farthest) {
			return nil, fmt.Errorf("%q is not a number of pixels or a percentage", field)
		}
		p[i/2][i%2] = coordinate{value, percent}
	}
	if len(p) == 2 {
		p = polygon{p[0], {p[1][0], p[0][1]}, p[1], {p[0][0], p[1][1]}}
	}
	return p, nil
}

// spans yields the runs of pixels whose centres are inside, by the even-odd rule.
func (p polygon) spans(width, height int, yield func(from, to int)) {
	var crossings []int
	for y := range height {
		centre := float64(y) + 0.5
		crossings = crossings[:0]
		for i, a := range p {
			b := p[(i+1)%len(p)]
			if ay, by := a[1].pixels(height), b[1].pixels(height); (ay <= centre) != (by <= centre) {
				ax, bx := a[0].pixels(width), b[0].pixels(width)
				x := math.Ceil(ax + (bx-ax)*(centre-ay)/(by-ay) - 0.5)
				crossings = append(crossings, int(min(max(x, 0), float64(width))))
			}
		}
		slices.Sort(crossings)
		for pair := range slices.Chunk(crossings, 2) {
			if pair[0] < pair[1] {
				yield(y*width+pair[0], y*width+pair[1])
			}
		}
	}
}
