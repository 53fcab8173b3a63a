package frames

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// A testPage is 16 bits of grey and 8 pixels high, and rises by a count a pixel.
type testPage struct{ width, first, subfileType uint32 }

// stackOf returns an uncompressed TIFF file.
func stackOf(pages []testPage) []byte {
	const long = 4
	order, file := binary.LittleEndian, []byte("II*\x00")
	for _, page := range pages {
		pixels, count := uint32(len(file)+4), 8*page.width
		file = order.AppendUint32(file, pixels+2*count)
		for i := range count {
			file = order.AppendUint16(file, uint16(page.first+i))
		}
		tags := [][2]uint32{{254, page.subfileType}, {256, page.width}, {257, 8}, {258, 16}, {259, 1}, {262, 1}, {273, pixels}, {278, 8}, {279, 2 * count}}
		file = order.AppendUint16(file, uint16(len(tags)))
		for _, tag := range tags {
			file, _ = binary.Append(file, order, []uint32{tag[0] | long<<16, 1, tag[1]})
		}
	}
	return order.AppendUint32(file, 0)
}

func TestEveryPageOfAStackIsRead(t *testing.T) {
	var pages []testPage
	for i := range uint32(40) {
		pages = append(pages, testPage{width: 12, first: 7000 + 2*i})
	}
	whole := stackOf(slices.Insert(slices.Clone(pages), 1, testPage{width: 3, subfileType: 1}))
	r := readAll(t, written(t, "stack.tif", whole), 10)
	checkSteady(t, r, 40, 0, 10)
	for i, frame := range r.frames {
		if rise := int(frame.Pix[0]) - int(r.frames[0].Pix[0]); rise != 2*i || frame.Number != i+1 || r.damage != nil {
			t.Fatalf("page %d is frame %d, and %d levels above the first; damage %v", i+1, frame.Number, rise, r.damage)
		}
	}

	pages[4].width = 9
	odd := stackOf(pages)
	r = readAll(t, written(t, "stack.tif", odd[:len(odd)-200]), 10)
	if len(r.frames) != 38 || len(r.damage) != 2 || !strings.Contains(r.damage[0].Cause, "page 5 is left out: it is 9x8") || r.damage[1].Frame != 40 {
		t.Errorf("frames %v, damage %v", numbers(r.frames), r.damage)
	}
}

func TestStackInAFolderIsNotTakenForOnePicture(t *testing.T) {
	page := testPage{width: 12}
	r := readAll(t, folderOf(t, map[string][]byte{"1.tif": stackOf([]testPage{page}), "2.tif": stackOf([]testPage{page, page, page})}), 0)
	if len(r.frames) != 1 || len(r.damage) != 1 || !strings.Contains(r.damage[0].Cause, "stack of 3 pages") {
		t.Errorf("frames %v, damage %v", numbers(r.frames), r.damage)
	}
}
