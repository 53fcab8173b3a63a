package mask

import (
	"bytes"
	"image"
	"math"
	"slices"

	"github.com/bgsplit/bgsplit/internal/model/align"
	"github.com/bgsplit/bgsplit/internal/model/background"
	"github.com/bgsplit/bgsplit/internal/model/network"
	"github.com/bgsplit/bgsplit/internal/model/picture"
	"github.com/bgsplit/bgsplit/internal/parallel"
)

// A View is a frame beside its background and its past, and what was made of them.
type View struct {
	Frame, Background *picture.Picture
	Noise             background.Noise
	// Previous is the frame before, and Earlier one from a moment before. Both are aligned to Frame.
	Previous, Earlier *picture.Picture
	// If the camera is moving, Motion is set, and Unaligned is the frame before as it came.
	Motion    *align.Motion
	Unaligned *picture.Picture
	// HiddenFor, if set, has the seconds for which each pixel has been masked.
	HiddenFor []float32
	// Settled says that the camera is still, and the background spans long enough for a slow object to have left its place.
	Settled bool
	// Lit is nil unless the light has just changed. It is then a frame of that moment, which was at most SinceLit seconds ago.
	Lit      *picture.Picture
	SinceLit float32
	// Paint, if set, draws the Background's pixels between two places. It is called once for each.
	Paint func(from, to int)
	// Scores are positive on objects, and Marks marks the same pixels.
	Scores []float32
	Marks  []uint8
	// Boxes cover the pixels that were scored at all.
	Boxes []image.Rectangle
	// Cover is the share of the picture that objects take.
	Cover float64
	// objects are the blobs that were kept; ghosts and specks are those that were not.
	objects, ghosts, specks []blob
}

// Camera is the kind that the view comes from.
func (v *View) Camera() Camera {
	if v.Motion != nil {
		return Moving
	}
	return Fixed
}

// A Classifier finds the objects in views. It serves one goroutine.
type Classifier struct {
	passes     [cameras][]*network.Pass // for each worker of a team
	bias       float32
	gate       gate
	stationary []uint8 // scratch space, a byte a pixel
}

// NewClassifier takes a sensitivity between 0 and 1; 0.5 marks what is more likely
// an object than not. The views are frames that have been reduced by a factor.
func NewClassifier(sensitivity float64, factor int) *Classifier {
	odds := sensitivity / (1 - sensitivity)
	return &Classifier{bias: float32(2 * math.Log(odds)), gate: newGate(odds, factor)}
}

// Classify fills in a view from its pictures. The team may be nil.
func (c *Classifier) Classify(v *View, team *parallel.Team) {
	camera, width := v.Camera(), v.Frame.Width
	// A moving camera's background may hold the very thing that moves, so nothing is ruled out by it.
	if v.Boxes = []image.Rectangle{image.Rect(0, 0, width, v.Frame.Height)}; camera == Fixed {
		v.Boxes = c.gate.boxes(v, team)
	}
	picture.Fill(v.Scores, quiet)
	clear(v.Marks)
	for len(c.passes[camera]) < team.Size() {
		c.passes[camera] = append(c.passes[camera], stored()[camera].NewPass())
	}
	score := func(worker int, boxes []image.Rectangle, team *parallel.Team) {
		for _, box := range boxes {
			corner := box.Min.Y*width + box.Min.X
			c.passes[camera][worker].Score(v.Scores[corner:], width, box.Dx(), box.Dy(), v.Features(box), c.bias+lenience[camera], team)
			for at := corner; at < box.Max.Y*width; at += width {
				picture.MarkPositive(v.Marks[at:][:box.Dx()], v.Scores[at:])
			}
		}
	}
	together, apart := shareOut(v.Boxes, team.Size())
	score(0, together, team)
	team.For(len(apart), func(worker, i int) { score(worker, apart[i], nil) })
	for _, box := range v.Boxes {
		if area(box) <= pointBox && v.peakIn(box) < sureObject {
			v.markPoint(box)
		}
	}
	v.tighten()
	c.sort(v)
}

// Scores are log-odds.
const (
	// quiet is the score of what the network is not shown.
	quiet = -8
	// A blob that is nowhere as sure as this is a speck.
	sureObject = 2.5
	// A hole is left open if it is on average as sure as this.
	sureHole = -3
)

// leastPeak is higher where scenery that is misaligned makes specks.
var leastPeak = [cameras]float32{Fixed: sureObject, Moving: 3}

// sort divides the marked blobs into objects, ghosts and specks.
func (c *Classifier) sort(v *View) {
	v.objects, v.ghosts, v.specks, v.Cover = nil, nil, nil, 0
	for _, b := range blobsOf(v.Marks, v.Frame.Width) {
		if _, peak := v.sureness(b); peak < leastPeak[v.Camera()] {
			v.specks = append(v.specks, b)
			continue
		}
		if c.stationaryShare(v, b, v.Earlier) > mostlyStationary && v.isGhost(b) || c.cameWithLight(v, b) {
			v.ghosts = append(v.ghosts, b)
			continue
		}
		v.objects, v.Cover = append(v.objects, b), v.Cover+float64(b.area())/float64(len(v.Marks))
	}
	for _, b := range slices.Concat(v.specks, v.ghosts) {
		v.set(b, 0, -1)
	}
	for _, b := range v.objects {
		v.objects = append(v.objects, v.fillHoles(b)...)
	}
}

func (v *View) sureness(b blob) (mean, peak float32) {
	for _, r := range b {
		sum, most := sumAndPeak(v.Scores[r.y*v.Frame.Width:][r.from:r.to])
		mean, peak = mean+float32(sum), max(peak, float32(most))
	}
	return mean / float32(b.area()), peak
}

// Within counts the marked pixels of a box, and tells whether anything in it may be an object.
func (v *View) Within(box image.Rectangle) (marked int, suspect bool) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		marked += bytes.Count(v.Marks[y*v.Frame.Width:][box.Min.X:box.Max.X], []byte{picture.Marked})
	}
	inside := func(b blob) bool { return b.box().In(box) }
	if marked > 0 || slices.ContainsFunc(v.specks, inside) {
		return marked, true
	}
	at, peak := v.strongest(v.Frame, box, 0)
	return marked, peak != 0 && v.calm(at, peak) && !slices.ContainsFunc(v.ghosts, inside)
}

func (v *View) peakIn(box image.Rectangle) (peak float64) {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		_, most := sumAndPeak(v.Scores[y*v.Frame.Width:][box.Min.X:box.Max.X])
		peak = max(peak, most)
	}
	return peak
}

func (v *View) set(b blob, mark uint8, score float32) {
	for _, r := range b {
		for at := r.y*v.Frame.Width + r.from; at < r.y*v.Frame.Width+r.to; at++ {
			v.Scores[at], v.Marks[at] = score, mark
		}
	}
}

// fillHoles marks what a blob encloses, unless that is both large and surely
// background, like the gap between an arm and a body.
func (v *View) fillHoles(b blob) (filled []blob) {
	box := b.box()
	if len(b) == box.Dy() {
		return nil
	}
	for _, gap := range connect(b.gaps(box)) {
		if !gap.box().In(box.Inset(1)) {
			continue
		}
		if mean, _ := v.sureness(gap); mean > sureHole || 200*gap.area() < b.area() {
			v.set(gap, picture.Marked, sureObject)
			filled = append(filled, gap)
		}
	}
	return filled
}

// margin covers the blur round an object, which is not background either.
const margin = 2

// MarkObjects marks the objects and their surroundings in a plane.
func (v *View) MarkObjects(marks []uint8) {
	for _, b := range v.objects {
		b.mark(marks, v.Frame.Width, margin)
	}
}

// MarkGhosts marks the places that something has left, and their surroundings.
func (v *View) MarkGhosts(marks []uint8) {
	for _, b := range v.ghosts {
		b.mark(marks, v.Frame.Width, margin)
	}
}
