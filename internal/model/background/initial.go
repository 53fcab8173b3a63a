package background

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
	"github.com/bgsplit/bgsplit/internal/vec"
)

// blockSide is large enough that moving things never look the same twice.
const blockSide = 16

// A block is a part of the picture, and how alike the frames are there.
type block struct {
	image.Rectangle
	// likeness[i*n+j] runs from 1, for frames that differ by no more than the
	// closest few do, to 0.
	likeness []float64
	// chosen is the row of likeness for the frame that shows the background.
	chosen []float64
}

// Initialise starts a model with an empty window, from pictures spread over time.
// In each block it takes the look that comes back most exactly and most often,
// which finds a background that is hidden most of the time.
func Initialise(pictures []*picture.Picture, options Options) *Model {
	width, height := pictures[0].Width, pictures[0].Height
	m := New(width, height, options)
	var blocks []block
	across, down := max(width/blockSide, 1), max(height/blockSide, 1)
	for i := range across * down {
		x, y := i%across, i/across
		blocks = append(blocks, block{Rectangle: image.Rect(x*width/across, y*height/down, (x+1)*width/across, (y+1)*height/down)})
	}
	scratch := make([][][]float32, len(m.scratch))
	parallel.For(m.threads(), len(blocks), func(worker, i int) { blocks[i].compare(pictures, &scratch[worker]) })
	choose(blocks, len(pictures))
	m.setRank(1)
	parallel.For(m.threads(), len(blocks), func(_, i int) { m.average(blocks[i], pictures) })
	m.adopt([]float32{1})
	return m
}

func (b *block) compare(pictures []*picture.Picture, scratch *[][]float32) {
	// Frames this alike, in squared levels a pixel, count as the same.
	const alike = 25
	n, area := len(pictures), b.Dx()*b.Dy()
	for len(*scratch) < n {
		*scratch = append(*scratch, make([]float32, 3*4*blockSide*blockSide+16)) // a block's sides are under twice blockSide
	}
	rows := *scratch
	for j, p := range pictures {
		rest := rows[j]
		for _, plane := range p.Planes {
			for y := b.Min.Y; y < b.Max.Y; y++ {
				rest = rest[copy(rest, plane[y*p.Width:][b.Min.X:b.Max.X]):]
			}
		}
	}
	gram := make([]float64, n*n)
	vec.Dots(gram, rows, rows, 0, 3*area)
	distances, closest, rank := make([]float64, n*n), math.Inf(1), min(1+n/24, n-1)
	for i := range n {
		row, closer := distances[i*n:][:n], 0
		for j := range row {
			// A difference of brightness alone is mostly forgiven, as shade or exposure.
			brighter := math.Sqrt(gram[i*n+i]) - math.Sqrt(gram[j*n+j])
			if row[j] = (gram[i*n+i] + gram[j*n+j] - 2*gram[i*n+j] - 0.9*brighter*brighter) / float64(area); row[j] < closest {
				closer++
			}
		}
		if closer > rank {
			closest = slices.Sorted(slices.Values(row))[rank]
		}
	}
	for i, distance := range distances {
		ratio := distance / max(4*closest, alike)
		distances[i] = 1 / (1 + ratio*ratio*ratio*ratio)
	}
	b.likeness = distances
}

// choose lets the frames vote in every block. A frame that is with the winners
// in many blocks is probably clear of objects, and has more say next time.
func choose(blocks []block, n int) {
	say := slices.Repeat([]float64{1}, n)
	for range 4 {
		agreement := make([]float64, n)
		for i := range blocks {
			most := -1.0
			for row := range slices.Chunk(blocks[i].likeness, n) {
				votes, before := 0.0, 0.0
				for j, likeness := range row {
					// Objects pause, but only the background comes back.
					votes += likeness * say[j] * (1 - 0.7*before)
					before = likeness
				}
				// A look that no other frame shares wins only if none is shared.
				if votes *= min(floats.Sum(row)-0.99, 1); votes > most {
					most, blocks[i].chosen = votes, row
				}
			}
			for j, likeness := range blocks[i].chosen {
				agreement[j] += likeness / float64(len(blocks))
			}
		}
		for j, share := range agreement {
			say[j] = share * share * share
		}
	}
}

// average sets a block's background and noise from the frames like the chosen one.
func (m *Model) average(b block, pictures []*picture.Picture) {
	var like []*picture.Picture
	for j, likeness := range b.chosen {
		if likeness > 0.3 {
			like = append(like, pictures[j])
		}
	}
	count := float32(len(like))
	shares, rows := slices.Repeat([]float32{1 / count}, len(like)), make([][]float32, len(like))
	squares := picture.New(b.Dx(), 1).Planes
	for y := b.Min.Y; y < b.Max.Y; y++ {
		from, to := y*m.width+b.Min.X, y*m.width+b.Max.X
		for c, mean := range m.factors {
			for j, p := range like {
				rows[j] = p.Planes[c]
			}
			vec.Combine(mean, rows, shares, from, to)
		}
		for _, p := range like {
			squareResiduals(squares[0], squares[1], p.Planes[0][from:], p.Planes[1][from:], p.Planes[2][from:],
				m.factors[0][0][from:], m.factors[1][0][from:], m.factors[2][0][from:])
			for x := range b.Dx() {
				m.Wide[from+x] += squares[0][x]
				m.Chroma[from+x] += squares[1][x]
			}
		}
		for i := from; i < to; i++ {
			// The mean has used up one sighting; a cautious guess stands in for it.
			m.Wide[i], m.Chroma[i] = (m.Wide[i]+unknownVariance/2)/count, (m.Chroma[i]+unknownVariance/8)/count
			m.Usual[i], m.Evidence[i] = m.Wide[i], min(count, 8)
		}
	}
}

// Amend takes the marked pixels of a first background from another picture.
func (m *Model) Amend(source *picture.Picture, marks []uint8) {
	first := picture.Picture{Width: m.width, Height: m.height, Planes: [3][]float32{m.factors[0][0], m.factors[1][0], m.factors[2][0]}}
	first.CopyMarked(source, marks)
	m.adopt(m.fitted)
}
